// Draws sizes as areas, with the parts of each large one within it.

import {hrefOf} from './address.js';
import {component, printable, tags, useLayoutEffect, useRef, useState} from './html.js';
import {shortened} from './short-names.js';

const {a, b, div} = tags;

/**
 * @typedef {object} Tile
 * @property {string} name
 * @property {string} [brief] What its label may say instead, if no other's does.
 * @property {string} facts
 * @property {number} size
 * @property {number | null} [history] How much of its size is not live.
 * @property {object | null} [address]
 * @property {boolean} [isRest] Whether it stands for all that have no tile.
 * @property {Tile[]} [parts]
 */

/** @typedef {{left: number, top: number, width: number, height: number}} Box */

// In pixels, as in the style sheet.
const [LINE, PADDING, GAP] = [16, 5, 2];
const FEWEST_LETTERS = 7;

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement('canvas').getContext('2d'));

/** @param {string} text */
const widthOf = (text) => ruler.measureText(text).width;

/**
 * @param {string} name
 * @param {string[]} names
 * @param {number} room
 */
function fitted(name, names, room) {
  if (widthOf(name) <= room) return name;
  for (let most = Math.min(name.length, Math.max(FEWEST_LETTERS, Math.floor(room / 5))); most >= Math.min(name.length, FEWEST_LETTERS); most--) {
    const text = shortened(name, names, most);
    // A few letters from the middle of a word would name nothing.
    if (widthOf(text) <= room && !/^….{0,7}…$/.test(text)) return text;
  }
  return '';
}

/**
 * The facts go beside the name or beneath it, if there is room. A tile that is too narrow for any of it is read sideways.
 * @param {string} name
 * @param {string[]} names
 * @param {string} facts
 * @param {Box} box
 */
function label(name, names, facts, {width, height}) {
  if (Math.min(width, height) < LINE + 4) return null;
  const isTurned = height > width && !fitted(name, names, width - 2 * PADDING);
  const [along, across] = isTurned ? [height - 2 * PADDING, width] : [width - 2 * PADDING, height];
  const text = fitted(name, names, along);
  const room = across >= 2 * LINE + 6 ? along : along - widthOf(`${text}  `);
  return text && div({class: isTurned ? 'label turned' : 'label'}, b(text), ' ', div([facts, facts.split(' · ')[0]].find((one) => widthOf(one) <= room)));
}

/**
 * Returns what gives a tile's label, which leaves out the folders that all keys share.
 * @param {Tile[]} tiles
 * @returns {(tile: Tile) => string}
 */
function labeller(tiles) {
  let folder = tiles[0]?.name.match(/^\/.*\/(?=.)/)?.[0] ?? '';
  for (const {name} of tiles) {
    while (!name.startsWith(folder)) folder = folder.replace(/[^/]*\/$/, '');
  }
  return ({name, brief, isRest}) =>
    printable(isRest ? name : brief && tiles.filter((tile) => tile.brief === brief).length === 1 ? brief : name.slice(folder.length));
}

/**
 * @param {Tile[]} tiles
 * @param {Box} within
 * @returns {unknown[]}
 */
function laidOut(tiles, within) {
  const {d3} = /** @type {any} */ (globalThis);
  const root = d3.hierarchy({children: tiles.filter((tile) => tile.size > 0)}).sum((/** @type {Tile} */ tile) => tile.size ?? 0);
  /** @type {{data: Tile, x0: number, x1: number, y0: number, y1: number}[]} */
  const leaves = d3.treemap().size([within.width, within.height]).paddingInner(GAP).round(true)(root).children ?? [];
  const nameOf = labeller(tiles.filter((tile) => !tile.isRest));
  const names = tiles.filter((tile) => !tile.isRest).map(nameOf);
  return leaves.flatMap(({data: tile, x0, x1, y0, y1}) => {
    const {facts, size, history, address, isRest, parts} = tile;
    const box = {left: within.left + x0, top: within.top + y0, width: x1 - x0, height: y1 - y0};
    const head = LINE + 6;
    const inner = {left: box.left + 3, top: box.top + head, width: box.width - 6, height: box.height - head - 3};
    const isOpen = parts && inner.width > 80 && inner.height > 36;
    const leads = address && {'href': hrefOf(address), 'tabIndex': -1, 'data-stays': isRest ? '' : null};
    const style = Object.fromEntries(Object.entries(box).map(([side, pixels]) => [side, `${pixels}px`]));
    return [
      (address ? a : div)({style, class: `tile ${isOpen ? 'open' : isRest ? 'rest' : 'live'}`, title: `${printable(tile.name)}\n${facts}`, ...leads},
          !isOpen && Boolean(history) && div({class: 'history', style: {height: `${100 * (history ?? 0) / size}%`}}),
          label(nameOf(tile), names, facts, isOpen ? {...box, height: head} : box)),
      ...isOpen ? laidOut(parts, inner) : []];
  });
}

export const Treemap = component((/** @type {{tiles: Tile[]}} */ {tiles}) => {
  const element = useRef();
  const [box, setBox] = useState();
  useLayoutEffect(() => {
    ruler.font = `600 12px ${getComputedStyle(element.current).fontFamily}`;
    const observer = new ResizeObserver(([{contentRect: {width, height}}]) => setBox({left: 0, top: 0, width, height}));
    observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  // The list beside it has the same for the keyboard and for a screen reader.
  return div({'class': 'treemap', 'aria-hidden': true, 'ref': element}, box && laidOut(tiles, box));
});
