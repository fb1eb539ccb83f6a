// Plays the turn in place back and forth: the three edges, and the port's frame beside them.

const byId = (id) => document.getElementById(id);
const turns = JSON.parse(byId("turns").textContent);
const [play, distance, slider] = ["play", "distance", "step"].map(byId);
let timer = null;
let direction = 1;

function show() {
  const turn = turns[distance.value];
  slider.max = turn.length - 1;
  const { degrees, frame, edges } = turn[slider.valueAsNumber];
  byId("heading").textContent = `${degrees}° from the line`;
  byId("frame").src = frame;
  document.querySelectorAll("#edges .edge").forEach((path, i) => path.setAttribute("d", edges[i]));
}

function advance() {
  if (slider.value === slider.max) direction = -1;
  if (slider.valueAsNumber === 0) direction = 1;
  slider.valueAsNumber += direction;
  show();
}

function setPlaying(playing) {
  clearInterval(timer);
  timer = playing ? setInterval(advance, 110) : null;
  play.textContent = playing ? "Pause" : "Play";
}

play.addEventListener("click", () => setPlaying(timer === null));
distance.addEventListener("change", show);
slider.addEventListener("input", () => {
  setPlaying(false);
  show();
});
setPlaying(!matchMedia("(prefers-reduced-motion: reduce)").matches);
