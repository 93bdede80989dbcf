site_name: evotrail
site_description: The orders in which cancers acquire their drivers, across studies
site_dir: build/manual
use_directory_urls: false  # so that it opens from a folder, with no server
strict: true
theme:
  name: readthedocs
  highlightjs: false  # it would come from another site
  navigation_depth: 2
extra_css: [manual.css]
validation:
  anchors: warn
  omitted_files: warn
markdown_extensions:
  - pymdownx.superfences
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            show_source: false
            show_root_heading: true
            show_root_full_path: false
            members_order: source
            docstring_section_style: list
nav:
  - Start:
      - index.md
      - concepts.md
      - tutorial.md
      - interpreting.md
      - explorer.md
  - Your data:
      - loading.md
      - formats.md
      - selecting.md
  - Questions:
      - evidence.md
      - levels.md
      - timing.md
      - samples.md
      - revolver.md
      - ascetic.md
      - reports.md
  - How orders are found:
      - trees.md
      - reads.md
      - single-cells.md
  - Reference:
      - commands.md
      - api.md
      - cookbook.md
      - graph-model.md
      - glossary.md
      - from-r.md
      - deployment.md
      - limits.md
  - About:
      - validation.md
      - benchmarks.md
      - architecture.md
