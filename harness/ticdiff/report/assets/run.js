// A run's page shows one level at a time: the one whose number follows the # of its address.

const stages = [...document.querySelectorAll(".stage-data")];
const chosen = clamp(Math.round(Number(location.hash.slice(1))) || 1, 1, stages.length) - 1;
document.querySelectorAll(".stage").forEach((stage, index) => (stage.hidden = index !== chosen));
const currentRow = document.querySelectorAll("#levels tbody tr")[chosen];
currentRow.setAttribute("aria-current", "true");
currentRow.closest(".scroll").scrollTop = currentRow.offsetTop - 120;
addEventListener("hashchange", () => location.reload());
await openExplorer(stages[chosen].textContent);
