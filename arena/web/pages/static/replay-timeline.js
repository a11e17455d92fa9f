// Marks the faults, a review's findings, and the differences from other tables along the slider.
"use strict";

// Returns where a row's marks go: each at its position, or beside its neighbour if they would overlap.
function spacedOut(positions) {
  const gap = `min(var(--mark), ${100 / Math.max(positions.length - 1, 1)}%)`;
  return positions.map((_, index) => {
    const afterEarlier = positions.slice(0, index + 1).map((each, at) => `${(100 * each) / LAST}% + ${index - at} * ${gap}`);
    return `min(max(${afterEarlier}), 100% - ${positions.length - 1 - index} * ${gap})`;
  });
}

function drawnRow(marks, onChoice) {
  // Marks at one position share a button.
  const positions = [...new Set(marks.map(({ position }) => position))].sort((one, other) => one - other);
  return spacedOut(positions).map((left, index) => {
    const here = marks.filter((mark) => mark.position === positions[index]);
    const button = element("button", `mark ${here[0].kind}`);
    button.title = here.map(({ when, words }) => `${when}: ${words}`).join("\n");
    button.style.left = left;
    button.addEventListener("click", () => onChoice(positions[index]));
    return button;
  });
}

function drawMarks(onChoice) {
  const above = [...FAULTS.map((each) => ({ ...each, kind: "fault" })), ...ADVICE.map((each) => ({ ...each, kind: "finding" }))];
  const below = DIFFERENCES.map((each) => ({ ...each, kind: "difference", words: `Table ${each.table} first differs.` }));
  byId("marks").replaceChildren(...drawnRow(above, onChoice), ...drawnRow(below, onChoice));
}
