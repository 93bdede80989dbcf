const data = JSON.parse(document.getElementById("data").textContent);
const rows = [...document.querySelectorAll("#map tbody tr")];
const templates = document.querySelectorAll("template");
const dialog = document.getElementById("detail");

document.getElementById("search").addEventListener("input", ({ target }) => {
  const words = target.value.toLowerCase().split(/[\s,]+/).filter(Boolean);
  rows.forEach((row, number) => {
    const names = data.trajectories[number].names.join(" ").toLowerCase();
    row.hidden = !words.every((word) => names.includes(word));
  });
  const count = rows.filter((row) => !row.hidden).length;
  document.getElementById("found").textContent = words.length ? `${count} of ${rows.length}` : "";
});

// Names only ever go into textContent.
function element(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

function patientList(relation, places) {
  const byStudy = new Map();
  for (const [study, patient] of places.map((place) => data.patients[place])) {
    if (!byStudy.has(study)) byStudy.set(study, []);
    byStudy.get(study).push(patient);
  }
  const list = element("details", "");
  list.open = relation === "supporting" && places.length <= 200;
  list.append(element("summary", `${relation.replace("_", " ")}: ${places.length}`));
  for (const [study, patients] of byStudy) list.append(element("p", `${study}: ${patients.join(", ")}`));
  return list;
}

rows.forEach((row, number) =>
  row.addEventListener("click", () => {
    const content = templates[number].content.cloneNode(true);
    const patients = Object.entries(data.trajectories[number].patients);
    patients.sort(([a], [b]) => (b === "supporting") - (a === "supporting"));
    content.querySelector(".patients").append(...patients.map((entry) => patientList(...entry)));
    dialog.lastElementChild.replaceChildren(content);
    dialog.showModal();
  }),
);
