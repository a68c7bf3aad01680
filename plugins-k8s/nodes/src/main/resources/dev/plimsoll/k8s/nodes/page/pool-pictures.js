// Each pool as a row of tanks, in which the full and the idle stand out.

import {Panel, component, count, counted, hrefOf, link, listState, listed, pager, percent, printable, shortened, tags, useAnswer, verdict} from 'plimsoll';

const {a, div, h3, span} = tags;

/** @typedef {{nodes: number, full: number, idle: number, unusable: number}} Counts */
/** @typedef {{name: string, state: string, cpu: number, memory: number, fullest: number}} Tank */
/** @typedef {Counts & {name: string | null, drawn: Tank[]}} Pool */

const MOST_NAMED = 16;
const LEGEND = {full: 'Full: 90% of any resource is requested', idle: 'Idle: under 20% of each', usual: 'In between', unusable: 'Not ready, or cordoned'};

/**
 * Leaves out the domain that a cloud gives each node.
 * @param {string} name
 */
const hostOf = (name) => name.replace(/\.[a-z].*\..*/, '');

/** @param {Counts} counts */
const notable = ({full, idle, unusable}) =>
  listed([full && `${count(full)} full`, idle && `${count(idle)} idle`, unusable && `${count(unusable)} unusable`]);

/**
 * @param {Tank} node
 * @param {string[] | false} names Those of its pool, if there is room for them.
 */
function tank({name, state, cpu, memory, fullest}, names) {
  const title = `${name}: ${percent(cpu)} of CPU and ${percent(memory)} of memory requested, ${percent(fullest)} at its fullest`;
  return a({key: name, class: `tank ${state}`, href: hrefOf({view: 'object', type: 'Node', name}), title: printable(title), tabIndex: -1},
      div({class: 'levels'}, [cpu, memory].map((share) => div({style: {height: `${100 * Math.min(1, share)}%`}}))),
      names && [div({class: 'share'}, percent(fullest)), shortened(hostOf(name), names, 10)]);
}

/** @param {Pool} pool */
function picture(pool) {
  const {name, nodes, drawn} = pool;
  const names = nodes <= MOST_NAMED && drawn.map((node) => hostOf(node.name));
  return div({key: name, class: names ? 'pool' : 'pool large'},
      h3(link({view: 'nodes', pool: name ?? ''}, name ?? '(no pool)'), ' ', span({class: 'faint'},
          [counted(nodes, 'node'), notable(pool), drawn.length < nodes && `${drawn.length} drawn, at even steps`].filter(Boolean).join(' · '))),
      // The table has the same nodes for the keyboard and for a screen reader.
      div({'class': 'tanks', 'aria-hidden': true}, drawn.map((node) => tank(node, names))));
}

/** @param {{total: Counts}} data */
const lead = ({total}) => verdict(total.unusable ? 'warning' : 'plain', `${counted(total.nodes, 'node')}: ${notable(total) || 'none is full or idle'}`);

export const PoolsPanel = component((/** @type {{selector?: string, pool?: string}} */ {selector, pool}) => {
  const state = listState({id: 'pools', limit: 12});
  const isOne = pool !== undefined;
  return Panel({
    title: 'How full is each pool?', lead: ({total, page}) => lead({total: isOne ? page.rows[0] ?? {nodes: 0} : total}),
    answer: useAnswer('page/pools', {selector}, {list: 'pools', with: 'total', where: isOne && `name=${pool}`, ...state.paging}),
    draw: ({page}) => [
      div({class: 'pools'}, page.rows.map(picture)),
      div({class: 'legend'}, span('Each node has CPU on the left and memory on the right.'),
          Object.entries(LEGEND).map(([name, text]) => span(span({class: `swatch ${name}`}), text))),
      page.total > page.rows.length && pager(state, page, 'pool')],
  });
});
