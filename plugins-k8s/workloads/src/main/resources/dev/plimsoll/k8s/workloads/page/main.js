import {badge, facts, nodeLink} from 'plimsoll';
import {OwnersPanel, ReplicasPanel, WorkloadsView, containersPanel, podsPanel} from './workloads-view.js';

/** @param {import('plimsoll').Address} address */
const trail = ({namespace}) =>
  [{text: 'Workloads', address: {view: 'workloads'}}, ...namespace ? [{text: namespace, address: {view: 'workloads', namespace}}] : []];

/** @type {import('plimsoll').Extension} */
export default {
  rank: 40,
  views: {workloads: {title: 'Workloads', draw: WorkloadsView, reports: ['replicas', 'owners'], trail}},
  panels: {
    objectFacts: ({type, node, phase}) =>
      type === 'Pod' && facts({Node: node ? nodeLink(node) : badge('warning', 'no node'), Phase: phase}),
    objectBeside: (object, serves) => [
      object.scalable && ReplicasPanel(object),
      (object.type === 'Pod' || object.scalable || object.runsPods) && serves('owners') && OwnersPanel(object),
    ],
    objectBelow: ({scalable, runsPods, type, namespace, name}) =>
      type === 'Pod' ? containersPanel({namespace, name}) : (scalable || runsPods) && podsPanel({type, namespace, name}),
  },
  trailTo: (object) => Boolean(object.namespace) && trail(object),
  finds: ['pod', 'workload'],
  style: `
    .chain { margin: 8px 0; padding-left: 20px; }
  `,
};
