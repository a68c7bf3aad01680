// @ts-nocheck
// Keeps a redraw from disturbing the reader. Preact reuses elements, but a row that moves loses its
// focus and selection, and a click is lost if its target moves between the press and the release.

import {listenToKeys, settleFocus} from './keyboard.js';

const LONGEST_PRESS_MILLIS = 3000;

let released = Promise.resolve();

function holdUntilReleased({target}) {
  // A select's menu keeps the release to itself.
  if (target.closest('select')) return;
  released = new Promise((resolve) => {
    // The click follows the release in the same task.
    for (const type of ['pointerup', 'pointercancel']) addEventListener(type, () => setTimeout(resolve), {once: true});
    setTimeout(resolve, LONGEST_PRESS_MILLIS);
  });
}

const lengthOf = (node) => node.length ?? node.childNodes.length;

/** Returns what finds one end of a selection again. One at the end of a text stays at its end. */
function mark(node, offset) {
  const atEnd = offset === lengthOf(node);
  return () => [node, atEnd ? lengthOf(node) : Math.min(offset, lengthOf(node))];
}

function keepingSelection(draw) {
  const selection = getSelection();
  if (selection.isCollapsed) return draw();
  const {anchorNode, focusNode} = selection;
  const ends = [mark(anchorNode, selection.anchorOffset), mark(focusNode, selection.focusOffset)];
  draw();
  const wanted = ends.flatMap((end) => end());
  const now = [selection.anchorNode, selection.anchorOffset, selection.focusNode, selection.focusOffset];
  if (anchorNode.isConnected && focusNode.isConnected && wanted.some((part, i) => part !== now[i])) {
    selection.setBaseAndExtent(...wanted);
  }
}

function keepingFocus(draw) {
  const focused = document.activeElement;
  draw();
  if (focused !== document.body && document.activeElement === document.body) {
    (focused.isConnected ? focused : document.querySelector('main')).focus({preventScroll: true});
  }
  settleFocus();
}

export function drawSteadily() {
  listenToKeys();
  addEventListener('pointerdown', holdUntilReleased);
  preact.options.debounceRendering = (draw) => released.then(() => keepingSelection(() => keepingFocus(draw)));
}
