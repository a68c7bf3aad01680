// @ts-nocheck
// The room by pool or zone, and who takes it by namespace, workload or label.

import {
  ListPanel, Panel, UNARRANGED, amount, badge, change, choice, component, count, counted, detail, facts, faint, fragment,
  link, meter, nodeLink, objectWithKind, reasonsIn, resourcesInPlay, tags, titleOf, toggle, usageNotice, useAnswer, useServes,
} from 'plimsoll';

const {bdi, div, input, p} = tags;

const GROUPINGS = {pool: 'Pool', zone: 'Zone', namespace: 'Namespace', workload: 'Workload'};

const isOfNodes = (group) => group.nodes !== null;

function nameOf({name, workload, selector}, by) {
  const text = name ?? `(no ${by.replace(/.*:/, '')})`;
  if (workload) return objectWithKind(workload);
  if (selector) return link({view: 'nodes', selector}, text);
  return by === 'namespace' ? link({view: 'workloads', namespace: name}, text) : bdi(text);
}

function nodesOf({nodes, usableNodes}) {
  return [count(nodes), usableNodes < nodes && div(badge('warning', `${count(nodes - usableNodes)} unusable`))];
}

/** Requests are a share of the usable nodes' room, or else of a namespace's quota. */
function resourceCell(amounts) {
  if (!amounts) return faint('–');
  const {unit, requests, allocatable, requestsQuota, used, usedIsPartial, proposedRequests, overflows} = amounts;
  return fragment(
      meter(requests, allocatable ?? requestsQuota, unit),
      used > 0 && detail(`${usedIsPartial ? '≥ ' : ''}${amount(used, unit)} used `, usedIsPartial && badge('warning', 'partial')),
      proposedRequests !== undefined && detail(
          proposedRequests === null ? 'With the VPAs: not known' : `${amount(proposedRequests, unit)} with the VPAs `,
          overflows && badge('error', 'overflows')));
}

function largestPods({largestPods: pods}) {
  if (pods.length === 0) return faint('none');
  return pods.map(({node, cpu, memory}) => div(`${amount(cpu, 'nanocores')} CPU, ${amount(memory, 'bytes')} on `, nodeLink(node)));
}

function columnsOf({by, total}) {
  const sortOf = (resource) => `resources,${resource},requests${isOfNodes(total) ? `:resources,${resource},allocatable` : ''}`;
  return [
    {title: GROUPINGS[by] ?? 'Label', sort: 'name', cell: (group) => nameOf(group, by)},
    isOfNodes(total) && {title: 'Nodes', sort: 'nodes', isAmount: true, cell: nodesOf},
    {title: 'Pods', sort: 'podCount', isAmount: true, cell: (group) => count(group.podCount)},
    ...resourcesInPlay(total).map((resource) => ({
      title: `${titleOf(resource)} requested`, sort: sortOf(resource), descends: true,
      cell: (group) => resourceCell(group.resources[resource]),
    })),
    isOfNodes(total) && {title: 'Largest pod that fits', cell: largestPods},
  ];
}

function pendingNotice({podsWithoutNode}) {
  return podsWithoutNode > 0 &&
    p({class: 'notice warning'}, link({view: 'pending'}, `${counted(podsWithoutNode, 'pod')} without a node`), ', which these sums leave out.');
}

function labelBox(placeholder, prefix, by, regroup) {
  return input({
    'key': by, placeholder, 'aria-label': placeholder, 'defaultValue': by.startsWith(prefix) ? by.slice(prefix.length) : '',
    'onKeyDown': ({key, target}) => key === 'Enter' && regroup(target.value.trim() ? prefix + target.value.trim() : null),
  });
}

export const CapacityView = component(({address}) => {
  const serves = useServes();
  const by = address.by ?? 'pool';
  const regroup = (chosen) => change({by: chosen, filter: null, ...UNARRANGED});
  return ListPanel({
    title: 'How much room is there?', noun: 'group', sort: 'name',
    route: 'page/reports/capacity', parameters: {by: by === 'pool' ? null : by, withVpa: 'withVpa' in address},
    paging: {list: 'groups', omit: 'quotas', with: ['by', 'total', 'podsWithoutNode', 'reasons']},
    controls: [
      choice('By', GROUPINGS, by, regroup),
      div(labelBox('By a node label', 'node-label:', by, regroup)),
      div(labelBox('By a pod label', 'label:', by, regroup)),
      serves('vpa audit') && toggle('With the VPAs’ recommendations', 'withVpa', address),
    ],
    above: pendingNotice,
    columns: columnsOf,
    keyOf: (group) => group.name ?? '',
    below: (data) => [usageNotice(data.total), reasonsIn(data)],
  });
});

function unusableNotice({nodes, usableNodes}) {
  return usableNodes < nodes && p({class: 'notice warning'},
      `No new pods can go to ${counted(nodes - usableNodes, 'node')}, being `,
      link({view: 'nodes', show: 'notReady'}, 'not ready'), ' or ', link({view: 'nodes', show: 'cordoned'}, 'cordoned'), '.');
}

export const ClusterPanel = component(() => Panel({
  title: 'How full is the cluster?',
  answer: useAnswer('page/reports/capacity', {}, {with: ['total', 'podsWithoutNode']}),
  draw: (data) => fragment(
      unusableNotice(data.total),
      pendingNotice(data),
      facts(Object.fromEntries(resourcesInPlay(data.total).map((resource) =>
        [`${titleOf(resource)} requested`, resourceCell(data.total.resources[resource])]))),
      p(link({view: 'nodes'}, counted(data.total.nodes, 'node')), ` with ${counted(data.total.podCount, 'pod')} · `, link({view: 'capacity'}, 'The room by pool'))),
}));
