// @ts-nocheck
// How full each node is.

import {
  ListPanel, badge, change, choice, component, count, faint, link, meter, nodeLink, resourcesInPlay, tags, titleOf,
  usageNotice,
} from 'plimsoll';

const {code, div, p} = tags;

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
    meter(amounts.used, amounts.capacity, amounts.unit, node.partialUsage.includes(resource)) :
    meter(amounts[figure], amounts.allocatable, amounts.unit);
}

const shareSort = (resource, figure, whole) => `resources,${resource},${figure}:resources,${resource},${whole}`;

function columnsOf({total}) {
  const knowsUsage = total.podsWithoutUsage < total.podCount;
  const column = (resource, word, figure, whole) => ({
    title: `${titleOf(resource)} ${word}`, sort: shareSort(resource, figure, whole), descends: true,
    cell: (node) => meterOf(node, resource, figure),
  });
  return [
    {title: 'Node', sort: 'name', cell: (node) => [nodeLink(node.name), div(marksOf(node))]},
    {title: 'Pods', sort: 'podCount', isAmount: true, cell: podsOf},
    ...resourcesInPlay(total).flatMap((resource) => [
      column(resource, 'requested', 'requests', 'allocatable'),
      knowsUsage && total.resources[resource].used > 0 && column(resource, 'used', 'used', 'capacity')]),
  ];
}

export const NodesView = component(({address: {show = '', selector}}) => ListPanel({
  title: 'How full is each node?', noun: 'node', sort: shareSort('cpu', 'requests', 'allocatable'),
  route: 'page/reports/nodes', parameters: {selector},
  paging: {list: 'nodes', where: CONDITIONS[show], omit: 'reasons', with: 'total'},
  empty: show || selector ? 'There is no such node.' : null,
  controls: choice('Show', SHOWN, show, (chosen) => change({show: chosen || null, at: null})),
  above: () => selector && p('Only those with the labels ', code(selector), '. ', link({view: 'nodes'}, 'Show all nodes')),
  columns: columnsOf,
  keyOf: (node) => node.name,
  below: ({total}) => usageNotice(total),
}));
