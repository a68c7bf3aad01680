// @ts-nocheck
// What a VPA would set: each pod's current resources beside the proposed ones.

import {
  ObjectLink, Panel, badge, component, facts, faint, fragment, grid, keyOfObject, listState, pager, podLink, quantity, reason,
  tags, useAnswer,
} from 'plimsoll';

const {b, div, h3, p} = tags;

const ACTIONS = {
  none: 'Nothing',
  onCreate: 'A pod made in its place gets the proposed resources',
  evict: 'It is evicted, and its replacement gets the proposed resources',
  resize: 'It is resized in place',
  unknown: 'Not known',
};

function linesOf(containers) {
  return containers.flatMap((container) => {
    const named = [container.current, container.proposed].flatMap((side) => side ? Object.keys({...side.requests, ...side.limits}) : []);
    return [...new Set(['cpu', 'memory', ...named])].map((resource) => ({container, resource}));
  });
}

function sideColumns(title, side) {
  const now = ({container, resource}) => container.current[side][resource];
  const proposed = (line) => {
    const value = line.container.proposed?.[side][line.resource];
    return !line.container.proposed || value === now(line) ? faint('the same') : b(value ? quantity(value, line.resource) : 'none');
  };
  return [
    {title, isAmount: true, isMinor: side === 'limits', cell: (line) => now(line) ? quantity(now(line), line.resource) : faint('none')},
    {title: `Proposed ${title.toLowerCase()}`, isAmount: true, isMinor: side === 'limits', cell: proposed},
  ];
}

function autoscalerOf({autoscaler, previewOf}) {
  if (autoscaler) return ObjectLink({object: autoscaler});
  return previewOf ? [ObjectLink({object: previewOf}), ' ', badge('warning', 'Off'), faint(' This is only a preview.')] : 'None controls it.';
}

function proposal(pod, isNamed) {
  const hasProposal = pod.containers.some((container) => container.proposed);
  const columns = [
    {title: 'Container', cell: (line) => line.container.name},
    {title: 'Resource', cell: (line) => line.resource},
    ...sideColumns('Request', 'requests'),
    ...sideColumns('Limit', 'limits'),
  ];
  return div({key: keyOfObject(pod), class: 'proposal'},
      isNamed && h3(podLink(pod)),
      facts({'VPA': autoscalerOf(pod), 'What happens': ACTIONS[pod.action] ?? pod.action}),
      hasProposal && grid({columns, rows: linesOf(pod.containers), keyOf: (line) => `${line.container.name} ${line.resource}`}),
      pod.reasons.map(reason));
}

/** The object may be a pod, a workload or a VPA. */
export const ProposalsPanel = component(({title, type, namespace, name}) => {
  const state = listState({id: 'proposals', limit: 3});
  const paging = {list: 'pods', omit: ['uid', 'owners', 'katalyst'], ...state.paging};
  const isOfMany = type !== 'Pod';
  return Panel({
    title,
    answer: useAnswer('page/reports/vpa/explain', {object: `${type}/${name}`, namespace}, paging),
    draw: ({page}) => page.total === 0 ? p({class: 'faint'}, 'It has no pods.') :
      fragment(page.rows.map((pod) => proposal(pod, isOfMany)), isOfMany && pager(state, page, 'pod')),
  });
});
