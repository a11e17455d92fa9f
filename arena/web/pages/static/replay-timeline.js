// Marks the faults, and the first differences from other tables, along the slider.
"use strict";

function drawnMarks(marks, kind, inWords, onChoice) {
  // Marks at one position would hide each other, so they share a button.
  return [...new Set(marks.map(({ position }) => position))].map((position) => {
    const words = marks.filter((mark) => mark.position === position).map((mark) => `${mark.when}: ${inWords(mark)}`);
    const button = element("button", `mark ${kind}`);
    button.title = words.join("\n");
    button.style.left = `${(100 * position) / LAST}%`;
    button.addEventListener("click", () => onChoice(position));
    return button;
  });
}

function drawMarks(onChoice) {
  byId("marks").replaceChildren(
    ...drawnMarks(FAULTS, "fault", ({ words }) => words, onChoice),
    ...drawnMarks(DIFFERENCES, "difference", ({ table }) => `Table ${table} first differs.`, onChoice),
  );
}
