'use strict';

const MOST_NODES = 100;

function shareOf(resource, figure, of) {
  return ({resources: {[resource]: amounts}}) => amounts?.[of] && amounts[figure] !== null ? amounts[figure] / amounts[of] : null;
}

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
  const cells = (node) => Object.values(NODE_COLUMNS).map((column, index) => index < 2 ? column(node) : shareCell(column(node)));
  byId('node-list').replaceChildren(table(head, matching.slice(0, MOST_NODES).map(cells)),
      matching.length > MOST_NODES ? el('p', {className: 'faint'}, `The first ${MOST_NODES} of ${count(matching.length)}.`) : '');
}

function shareCell(share) {
  return share === null ? el('span', {className: 'faint'}, 'not known') : el('div', {}, percent(share), bar([share > 1 ? 'over' : 'live', share]));
}

byId('node-filter').oninput = () => showNodes();
