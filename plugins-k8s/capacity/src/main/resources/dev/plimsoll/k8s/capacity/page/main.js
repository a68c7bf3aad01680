import {CapacityView, ClusterFigures} from './capacity-view.js';
import {DrainView, PendingView, pendingPanel} from './placement-views.js';
import {PlanView} from './plan-view.js';

/** @type {import('plimsoll').Extension} */
export default {
  rank: 30,
  views: {
    capacity: {title: 'Capacity', draw: CapacityView, reports: ['capacity'],
      trail: ({selector, group = selector}) => [{text: 'Capacity', address: {view: 'capacity'}}, ...group ? [{text: group}] : []]},
    pending: {title: 'Pending pods', draw: PendingView, reports: ['capacity pending']},
    drain: {title: 'Drain', draw: DrainView, reports: ['capacity pending']},
    plan: {title: 'Plan', draw: PlanView, reports: ['plan']},
  },
  panels: {
    overviewFigures: () => ClusterFigures(),
    objectBelow: ({type, node, namespace, name}, serves) =>
      type === 'Pod' && !node && serves('capacity pending') && pendingPanel({namespace, name}),
  },
  style: '.scenario { padding-block: 4px; }',
};
