// @ts-nocheck
// Draws sizes as areas. It is laid out in percent, so that it needs no measuring.

import {hrefOf} from './address.js';
import {printable, tags} from './html.js';

const {a, b, div} = tags;

const [WIDTH, HEIGHT] = [1200, 1000];

/** Returns the length of the start that all names share, up to a separator. It tells none apart. */
function sharedStart(names) {
  if (names.length < 2) return 0;
  let length = 0;
  while (names.every((name) => length < name.length - 1 && name[length] === names[0][length])) length++;
  return names[0].slice(0, length).replace(/[^-/._]*$/, '').length;
}

/** Cool colours only, so that amber always means history. */
const hueOf = (name) => 150 + [...name].reduce((hash, letter) => (31 * hash + letter.codePointAt(0)) % 127, 0);

function tile({data: {key, rank, name, facts, size, history, address, isRest}, x0, x1, y0, y1}, cut) {
  const style = {
    'left': `${100 * x0 / WIDTH}%`, 'width': `${100 * (x1 - x0) / WIDTH}%`,
    'top': `${100 * y0 / HEIGHT}%`, 'height': `${100 * (y1 - y0) / HEIGHT}%`,
    '--hue': hueOf(name),
  };
  // The list has the same links for the keyboard.
  const leads = address && {'href': hrefOf(address), 'tabIndex': isRest ? 0 : -1, 'data-stays': isRest ? '' : null};
  return (address ? a : div)({key, style, class: isRest ? 'tile rest' : 'tile', title: `${printable(name)}\n${facts}`, ...leads},
      history > 0 && div({class: 'history', style: {height: `${100 * history / size}%`}}),
      div({class: 'label'},
          !isRest && b({class: 'rank'}, rank),
          div({class: 'words'}, b(isRest || !cut ? name : `…${name.slice(cut)}`), div(facts))));
}

export function treemap(tiles) {
  const root = d3.hierarchy({children: tiles}).sum((one) => one.size ?? 0);
  const leaves = d3.treemap().size([WIDTH, HEIGHT])(root).children ?? [];
  const cut = sharedStart(tiles.filter((one) => !one.isRest).map((one) => one.name));
  return div({'class': 'treemap', 'role': 'group', 'aria-label': 'Map of the sizes'},
      leaves.filter((leaf) => leaf.value > 0).map((leaf) => tile(leaf, cut)));
}
