// @ts-nocheck
// One node: its room, and its pods.

import {
  ListPanel, Panel, amount, component, facts, faint, fragment, grid, keyOfObject, link, podLink, reason, resourcesInPlay,
  tags, titleOf, usageNotice, useAnswer, useHasView,
} from 'plimsoll';
import {marksOf, meterOf, podsOf} from './nodes-view.js';

const {div, p} = tags;

const ROUTE = 'page/reports/nodes';

const spelledTaint = ({key, value, effect}) => `${key}${value ? `=${value}` : ''}:${effect}`;

const DrainLink = component(({name}) =>
  useHasView('drain') && p(link({view: 'drain', nodes: name}, 'Where would its pods go if it were drained?')));

function room(node) {
  const marks = marksOf(node);
  const columns = [
    {title: 'Resource', cell: titleOf},
    ...Object.entries({Requested: 'requests', Limits: 'limits', Used: 'used'})
        .map(([title, figure]) => ({title, cell: (resource) => meterOf(node, resource, figure)})),
  ];
  return fragment(
      facts({
        State: marks.length ? marks : 'Nothing keeps new pods off it.',
        Pool: node.pool && link({view: 'nodes', pool: node.pool}, node.pool),
        Pods: podsOf(node),
        Taints: node.taints.length > 0 && node.taints.map((taint) => div(spelledTaint(taint))),
      }),
      grid({columns, rows: resourcesInPlay(node), keyOf: (resource) => resource}),
      usageNotice(node),
      node.reasons.map(reason),
      DrainLink({name: node.name}));
}

const column = (resource, word, figure) => ({
  title: `${titleOf(resource)} ${word}`, sort: `resources,${resource},${figure}`, isAmount: true, isMinor: figure !== 'requests',
  cell: ({resources: {[resource]: amounts}}) => {
    if ((amounts?.[figure] ?? null) === null) return faint('not known');
    return amounts[figure] || figure === 'used' ? amount(amounts[figure], amounts.unit) : faint('none');
  },
});

function podColumns(node) {
  return [
    {title: 'Pod', sort: 'name', cell: podLink},
    ...(node ? resourcesInPlay(node) : []).flatMap((resource) => [
      column(resource, 'request', 'requests'),
      column(resource, 'limit', 'limits'),
      node.resources[resource].used > 0 && column(resource, 'used', 'used')]),
  ];
}

export const NodePanels = component(({name}) => {
  const parameters = {name, pods: true};
  const answer = useAnswer(ROUTE, parameters, {list: 'nodes', omit: 'pods'});
  return [
    Panel({title: 'How full is it?', answer, draw: ({page}) => room(page.rows[0])}),
    ListPanel({
      id: 'pods', title: 'Its pods', noun: 'pod', sort: 'resources,cpu,requests',
      route: ROUTE, parameters, paging: {list: 'nodes', open: 'pods', omit: 'uid'},
      columns: () => podColumns(answer.data?.page.rows[0]),
      keyOf: keyOfObject,
    }),
  ];
});
