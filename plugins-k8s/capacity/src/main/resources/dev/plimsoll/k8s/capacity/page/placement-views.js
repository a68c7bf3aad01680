// @ts-nocheck
// Where pods could go: those that are pending, and those that a drain would move.

import {
  Command, ListPanel, aimedKubectl, badge, component, detail, fullName, nodeLink, podLink, quoted, reason, tags,
} from 'plimsoll';

const {b, p} = tags;

function verdict({fits, node}) {
  if (fits === null) return badge('warning', 'not known');
  return fits ? [badge('good', 'fits'), node && [' on ', nodeLink(node)]] : badge('error', 'does not fit');
}

function obstacles({reasons, nearestMiss, smallestChange}) {
  return [reasons.map(reason), nearestMiss && detail(b('The nearest miss'), ' is ', nodeLink(nearestMiss), `. ${smallestChange.join(' ')}`)];
}

const COLUMNS = [
  {title: 'Pod', sort: 'name', cell: podLink},
  {title: 'Verdict', sort: 'fits', cell: verdict},
  {title: 'Why', cell: obstacles},
];

const PLACEMENTS = {noun: 'pod', sort: 'fits', columns: () => COLUMNS, keyOf: fullName, paging: {list: 'pods'}};
const PENDING = {...PLACEMENTS, route: 'page/reports/capacity/pending'};

export const PendingView = component(() =>
  ListPanel({...PENDING, title: 'Why are pods pending?', empty: 'No pod is waiting for a node.'}));

export function pendingPanel({namespace, name}) {
  const paging = {list: 'pods', where: [`namespace=${namespace}`, `name=${name}`]};
  return ListPanel({...PENDING, id: 'pending', title: 'Why has it no node?', empty: 'It is not waiting for one.', paging});
}

export const DrainView = component(({address: {nodes = ''}}) => ListPanel({
  ...PLACEMENTS, title: `What if ${nodes} were drained?`, empty: 'No pod would move.',
  route: 'page/reports/capacity', parameters: {without: nodes}, paging: {list: 'pods', with: 'without'},
  above: ({aim, without}) => [
    p('This is a prediction, and changes nothing. To drain:'),
    Command({text: `${aimedKubectl(aim)} drain --ignore-daemonsets -- ${without.map(quoted).join(' ')}`})],
}));
