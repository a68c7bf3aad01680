// The room by pool or zone, and who takes it by namespace, workload or label.

import {change} from './address.js';
import {useServes} from './answer.js';
import {choice, toggle} from './controls.js';
import {amount, count, counted} from './format.js';
import {badge, component, detail, faint, fragment, tags} from './html.js';
import {link, nodeLink, objectWithKind} from './links.js';
import {ListPanel, UNARRANGED} from './list.js';
import {meter, resourcesInPlay, titleOf} from './meter.js';
import {usageNotice} from './nodes-view.js';
import {reasonsIn} from './reasons.js';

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
export function resourceCell(amounts) {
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

export function pendingNotice({podsWithoutNode}) {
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
