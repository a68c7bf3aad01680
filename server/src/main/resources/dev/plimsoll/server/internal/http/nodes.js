'use strict';

const MOST_NODES = 100;

function shareOf(resource, figure, of) {
  return ({resources: {[resource]: amounts}}) => amounts?.[of] && amounts[figure] !== null ? amounts[figure] / amounts[of] : null;
}

/** Says what keeps new pods off a node. */
function marksOf(node) {
  return [
    node.ready === false && 'not ready',
    node.schedulable === false && 'cordoned',
    node.taints.some((taint) => taint.effect !== 'PreferNoSchedule') && 'tainted',
    node.podCapacity !== null && node.podCount > node.podCapacity && 'too many pods',
  ].filter(Boolean).join(', ');
}

const USAGE_COLUMNS = {'CPU used': 'cpu', 'Memory used': 'memory'};
const NODE_COLUMNS = {
  'Node': (node) => node.name,
  'Pods': (node) => node.podCount,
  'CPU requested': shareOf('cpu', 'requests', 'allocatable'),
  'CPU used': shareOf('cpu', 'used', 'capacity'),
  'Memory requested': shareOf('memory', 'requests', 'allocatable'),
  'Memory used': shareOf('memory', 'used', 'capacity'),
};
const nodeView = {nodes: [], order: 'CPU requested'};

function showNodes(nodes = nodeView.nodes) {
  nodeView.nodes = nodes;
  const figure = NODE_COLUMNS[nodeView.order];
  const matching = nodes.filter((node) => node.name.includes(byId('node-filter').value))
      .sort((a, b) => nodeView.order === 'Node' ? a.name.localeCompare(b.name, 'en', {numeric: true}) : (figure(b) ?? -1) - (figure(a) ?? -1));
  const head = Object.keys(NODE_COLUMNS).map((title) => el('th', {ariaSort: title === nodeView.order ? 'other' : null},
      el('button', {onclick: () => {
        nodeView.order = title;
        showNodes();
      }}, title)));
  const cells = (node) => [nameCell(node), node.podCount, ...Object.entries(NODE_COLUMNS).slice(2).map(([title, column]) =>
    shareCell(column(node), node.partialUsage.includes(USAGE_COLUMNS[title])))];
  byId('node-list').replaceChildren(table(head, matching.slice(0, MOST_NODES).map(cells)),
      matching.length > MOST_NODES ? el('p', {className: 'faint'}, `The first ${MOST_NODES} of ${count(matching.length)}.`) : '');
}

function nameCell(node) {
  const marks = marksOf(node);
  return marks ? el('div', {}, node.name, el('div', {className: 'warning'}, marks)) : node.name;
}

function shareCell(share, partial) {
  if (share === null) return el('span', {className: 'faint'}, 'not known');
  return el('div', {}, percent(share), partial && el('span', {className: 'faint'}, ' (partial)'), bar([share > 1 ? 'over' : 'live', share]));
}

byId('node-filter').oninput = () => showNodes();
