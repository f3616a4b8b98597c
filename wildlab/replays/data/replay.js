const byId = (id) => document.getElementById(id);
const { shapes, frames } = JSON.parse(byId("drawings").textContent);
const steps = [...byId("story").children];
const slider = byId("step");

function show(wanted) {
  const step = Math.max(0, Math.min(wanted, steps.length - 1));
  const frame = frames[Math.min(step, frames.length - 1)] ?? [];
  document.querySelector("#board svg").innerHTML = frame.flatMap(([from, to]) => shapes.slice(from, to)).join("");
  byId("stale").hidden = step < frames.length;
  slider.value = step;
  byId("place").value = `Step ${step} of ${steps.length - 1}`;
  document.querySelector("#story [aria-current]")?.removeAttribute("aria-current");
  steps[step].setAttribute("aria-current", "step");
  byId("story").scrollTop = byId("story").scrollHeight;
}

const moves = { first: -Infinity, back: -1, next: 1, last: Infinity };
const keys = { Home: "first", ArrowLeft: "back", ArrowRight: "next", End: "last" };
for (const [id, move] of Object.entries(moves)) byId(id).onclick = () => show(slider.valueAsNumber + move);
slider.oninput = () => show(slider.valueAsNumber);
steps.forEach((item, step) => (item.onclick = () => show(step)));
document.onkeydown = (event) => {
  if (!(event.key in keys) || event.altKey || event.metaKey) return;
  event.preventDefault();
  byId(keys[event.key]).click();
};
show(0);
