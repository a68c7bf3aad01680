// @ts-nocheck
// The room by pool or zone, and who takes it by namespace, workload or label.

import {
  Figures, ListPanel, UNARRANGED, amount, badge, bar, change, choice, component, count, counted, detail, faint, figures, fragment, link,
  meter, nodeLink, objectWithKind, percent, reasonsIn, resourcesInPlay, tags, titleOf, toggle, toneOf, usageNotice, useAnswer, useServes,
} from 'plimsoll';
import {PlanFigure} from './plan-view.js';

const {b, bdi, div, input, p} = tags;

const MOST_POOL_FIGURES = 8;
const GROUPINGS = {pool: 'Pool', zone: 'Zone', namespace: 'Namespace', workload: 'Workload'};

const isOfNodes = (group) => group.nodes !== null;

function nameOf({name, workload, selector}, by) {
  const text = name ?? `(no ${by.replace(/.*:/, '')})`;
  if (workload) return objectWithKind(workload);
  if (selector) return [link({view: 'nodes', selector}, text), detail(link({view: 'capacity', by: 'namespace', selector, group: text}, 'Split by team'))];
  return by === 'namespace' ? link({view: 'workloads', namespace: name}, text) : bdi(text);
}

function nodesOf({nodes, usableNodes}) {
  return [count(nodes), usableNodes < nodes && div(badge('warning', `${count(nodes - usableNodes)} unusable`))];
}

/** Requests are a share of the usable nodes' room, or else of what all the groups request. */
function resourceCell(amounts, total) {
  if (!amounts) return faint('–');
  const {unit, requests, allocatable, requestsQuota: quota, used, usedIsPartial, proposedRequests, overflows} = amounts;
  return fragment(
      total ? meter(requests, total.requests, unit, {isOfSum: true}) : meter(requests, allocatable, unit),
      (quota ?? null) !== null && detail(b({class: toneOf(requests / quota)}, percent(requests && requests / quota)), ` of its quota of ${amount(quota, unit)}`),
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
    isOfNodes(total) && {title: 'Nodes', sort: 'nodes', isAmount: true, isMinor: true, cell: nodesOf},
    {title: 'Pods', sort: 'podCount', isAmount: true, isMinor: true, cell: (group) => count(group.podCount)},
    ...resourcesInPlay(total).map((resource) => ({
      title: `${titleOf(resource)} requested`, sort: sortOf(resource), descends: true,
      cell: (group) => resourceCell(group.resources[resource], !isOfNodes(total) && total.resources[resource]),
    })),
    isOfNodes(total) && {title: 'Largest pod that fits', isMinor: true, cell: largestPods},
  ];
}

function pendingNotice({podsWithoutNode}) {
  return podsWithoutNode > 0 &&
    p({class: 'notice warning'}, link({view: 'pending'}, `${counted(podsWithoutNode, 'pod')} without a node`), ', which these sums leave out.');
}

const regroup = (chosen) => change({by: chosen, filter: null, ...UNARRANGED});

function labelBox(placeholder, prefix, by) {
  return input({
    'key': by, placeholder, 'aria-label': placeholder, 'defaultValue': by.startsWith(prefix) ? by.slice(prefix.length) : '',
    'onKeyDown': ({key, target}) => key === 'Enter' && regroup(target.value.trim() ? prefix + target.value.trim() : null),
  });
}

function totals({total}) {
  return figures(resourcesInPlay(total).map((resource) => {
    const {unit, requests, allocatable} = total.resources[resource];
    const label = `${titleOf(resource)} requested`;
    if (!allocatable) return {label, value: amount(requests, unit), unit: unit === 'nanocores' && 'cores'};
    const tone = toneOf(requests / allocatable);
    return {label, tone, value: percent(requests / allocatable), note: [bar(requests / allocatable, {tone}), `${amount(requests, unit)} of ${amount(allocatable, unit)}`]};
  }));
}

export const CapacityView = component(({address}) => {
  const serves = useServes();
  const by = address.by ?? 'pool';
  const isOfPods = ['namespace', 'workload', 'label'].includes(by.split(':')[0]);
  return ListPanel({
    title: isOfPods ? 'Who takes the room?' : 'How much room is there?',
    noun: 'group', sort: isOfPods ? 'resources,cpu,requests' : 'name', lead: totals,
    route: 'page/reports/capacity', parameters: {by: by === 'pool' ? null : by, selector: address.selector, withVpa: 'withVpa' in address},
    paging: {list: 'groups', omit: 'quotas', with: ['by', 'total', 'podsWithoutNode', 'reasons']},
    controls: [
      choice('By', GROUPINGS, by, regroup),
      div(labelBox('By a node label', 'node-label:', by)),
      div(labelBox('By a pod label: team', 'label:', by)),
      serves('vpa audit') && toggle('With the VPAs’ proposals', 'withVpa', address),
    ],
    above: pendingNotice,
    columns: columnsOf,
    keyOf: (group) => group.name ?? '',
    below: (data) => [usageNotice(data.total), reasonsIn(data)],
  });
});

/** A pool is as full as its fullest resource. */
function poolFigure(pool) {
  const shares = resourcesInPlay(pool).filter((name) => pool.resources[name].allocatable)
      .map((name) => ({name, share: pool.resources[name].requests / pool.resources[name].allocatable}));
  const [fullest] = shares.toSorted((a, z) => z.share - a.share);
  const unusable = pool.nodes - pool.usableNodes;
  return {
    label: pool.name ? `Pool ${pool.name}` : 'Nodes in no pool', address: {view: 'nodes', selector: pool.selector},
    share: fullest?.share ?? Infinity, tone: toneOf(fullest?.share ?? Infinity), value: fullest ? percent(fullest.share) : 'No room',
    unit: fullest && `of ${fullest.name.replace(/.*\//, '').replace(/^[cg]pu$/, (word) => word.toUpperCase())}`,
    note: [fullest && bar(fullest.share, {tone: toneOf(fullest.share)}), `Requested on ${counted(pool.usableNodes, 'node')} `, unusable > 0 && badge('warning', `${count(unusable)} unusable`)],
  };
}

function clusterFigures({page, podsWithoutNode: waiting}) {
  const pools = page.rows.map(poolFigure).toSorted((a, z) => z.share - a.share).slice(0, MOST_POOL_FIGURES);
  return [
    ...pools,
    page.total > pools.length && {label: 'Other pools', value: count(page.total - pools.length), address: {view: 'capacity'}},
    waiting > 0 && {label: 'Pending pods', tone: 'warning', value: count(waiting), unit: 'without a node', address: {view: 'pending'}},
  ].filter(Boolean);
}

export const ClusterFigures = component(() => {
  const answer = useAnswer('page/reports/capacity', {}, {list: 'groups', limit: 200, omit: 'largestPods', with: ['total', 'podsWithoutNode']});
  const serves = useServes();
  return [Figures({label: 'Pools', answer, draw: clusterFigures}), answer.data && serves('plan') && PlanFigure({nodes: answer.data.total.nodes})];
});
