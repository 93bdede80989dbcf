// Before a study's assays are counted again: removes the counts, and the panels that are gone.
MATCH (:Study:Evotrail {id: $study})-[link:HAS_ASSAY|HAS_PANEL]->(part)
WHERE part:Assay OR NOT part.name IN $panels
REMOVE part:Panel:Assay:EvotrailPart SET part:EvotrailRetired
DELETE link
