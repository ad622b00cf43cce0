"use strict";

// Stepping through a story. The page's text is all in its markup; this only shows and hides.

const stories = [...document.querySelectorAll(".story")];

/** @param {HTMLElement} story @param {number} wanted @param {boolean} scroll */
function show(story, wanted, scroll) {
  const steps = story.querySelectorAll(".step");
  const index = Math.max(0, Math.min(steps.length - 1, wanted));
  story.dataset.step = String(index);
  steps.forEach((step, i) => step.setAttribute("aria-current", i === index ? "step" : "false"));
  story.querySelectorAll(".copies").forEach((copies, i) => (copies.hidden = i !== index));
  story.querySelector("output").textContent = `Step ${index + 1} of ${steps.length}`;
  if (!scroll) return;
  // The lane names and the copies stay in view, and must not cover the step.
  const { style } = steps[index];
  style.scrollMarginTop = `${story.querySelector(".lanes").offsetHeight + 24}px`;
  style.scrollMarginBottom = `${story.querySelector(".panel").offsetHeight + 24}px`;
  steps[index].scrollIntoView({ block: "nearest" });
}

/** @param {HTMLElement} story @param {number} distance */
function move(story, distance) {
  show(story, Number(story.dataset.step) + distance, true);
}

/** The open story that has the focus, or else the first in view. @returns {HTMLElement | undefined} */
function activeStory() {
  const open = stories.filter((story) => story.closest("details").open);
  return (
    open.find((story) => story.closest("details").contains(document.activeElement)) ??
    open.find((story) => story.getBoundingClientRect().bottom > 0)
  );
}

for (const story of stories) {
  show(story, 0, false);
  story.querySelectorAll(".step").forEach((step, index) => {
    step.addEventListener("click", () => show(story, index, false));
  });
  for (const button of story.querySelectorAll("button")) {
    button.addEventListener("click", () => move(story, Number(button.dataset.move)));
  }
}

/** @type {Map<string, number>} */
const distances = new Map([
  ["ArrowRight", 1],
  ["j", 1],
  ["ArrowLeft", -1],
  ["k", -1],
  ["End", Infinity],
  ["Home", -Infinity],
]);

document.addEventListener("keydown", (event) => {
  const story = activeStory();
  if (!story || !distances.has(event.key) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  move(story, distances.get(event.key));
});
