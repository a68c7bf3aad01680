// @ts-nocheck
// How full each node is.

import {
  ListPanel, badge, change, choice, component, count, faint, meter, nodeLink, resourcesInPlay, tags, titleOf, usageNotice,
} from 'plimsoll';
import {PoolsPanel} from './pool-pictures.js';

const {bdi} = tags;

const SHOWN = {'': 'All', 'notReady': 'Not ready', 'cordoned': 'Cordoned'};
const CONDITIONS = {notReady: 'ready=false', cordoned: 'schedulable=false'};

/** Says what keeps new pods off a node. */
export function marksOf(node) {
  return [
    node.ready === false && badge('error', 'not ready'),
    node.schedulable === false && badge('warning', 'cordoned'),
    node.taints.some((taint) => taint.effect !== 'PreferNoSchedule') && badge('plain', 'tainted'),
    node.podCapacity !== null && node.podCount > node.podCapacity && badge('error', 'too many pods'),
  ].filter(Boolean).map((mark) => [mark, ' ']);
}

export function podsOf({podCount, podCapacity}) {
  return podCount === null ? faint('not known') : [count(podCount), podCapacity !== null && faint(` of ${count(podCapacity)}`)];
}

/** Returns a node's meter of one figure. Usage is a share of the capacity, and the others of what pods may have. */
export function meterOf(node, resource, figure) {
  const amounts = node.resources[resource];
  if (!amounts) return faint('–');
  return figure === 'used' ?
    meter(amounts.used, amounts.capacity, amounts.unit, {isPartial: node.partialUsage.includes(resource)}) :
    meter(amounts[figure], amounts.allocatable, amounts.unit);
}

const MEASURES = {share: 'Share', amount: 'Amount', left: 'Room left'};

function sortOf(measure, resource, figure) {
  const [whole, left] = figure === 'used' ? ['capacity', 'unused'] : ['allocatable', 'unrequested'];
  const paths = {amount: [figure], left: [left]}[measure] ?? [figure, whole];
  return paths.map((name) => `resources,${resource},${name}`).join(':');
}

function columnsOf({total, page}, measure) {
  const knowsUsage = total.podsWithoutUsage < total.podCount;
  const column = (resource, word, figure) => ({
    title: `${titleOf(resource)} ${word}`, sort: sortOf(measure, resource, figure), descends: true, isMinor: figure === 'used',
    cell: (node) => meterOf(node, resource, figure),
  });
  return [
    {title: 'Node', sort: 'name', cell: (node) => [nodeLink(node.name), ' ', marksOf(node)]},
    page.rows.some((node) => node.pool) && {title: 'Pool', sort: 'pool', isMinor: true, cell: (node) => bdi(node.pool)},
    {title: 'Pods', sort: 'podCount', isAmount: true, isMinor: true, cell: podsOf},
    ...resourcesInPlay(total).flatMap((resource) => [
      column(resource, 'requested', 'requests'),
      knowsUsage && total.resources[resource].used > 0 && column(resource, 'used', 'used')]),
  ];
}

export const NodesView = component(({address: {show = '', selector, pool, measure = 'share', sort = ''}}) => {
  const [, resource = 'cpu', figure = ''] = sort.split(/[,:]/);
  const remeasure = (chosen) => change({measure: chosen, sort: sortOf(chosen, resource, figure.endsWith('used') ? 'used' : 'requests'), at: null});
  return [PoolsPanel({selector, pool}), ListPanel({
    title: 'How full is each node?', noun: 'node', sort: sortOf(measure, 'cpu', 'requests'),
    route: 'page/reports/nodes', parameters: {selector},
    paging: {list: 'nodes', where: [CONDITIONS[show], pool !== undefined && `pool=${pool}`], omit: 'reasons', with: 'total'},
    empty: show || selector || pool ? 'There is no such node.' : undefined,
    controls: [choice('Show', SHOWN, show, (chosen) => change({show: chosen || null, at: null})), choice('Sort by', MEASURES, measure, remeasure)],
    columns: (data) => columnsOf(data, measure),
    keyOf: (node) => node.name,
    below: ({total}) => usageNotice(total),
  })];
});
