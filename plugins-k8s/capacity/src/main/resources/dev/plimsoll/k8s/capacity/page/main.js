import {CapacityView, ClusterPanel} from './capacity-view.js';
import {DrainView, PendingView, pendingPanel} from './placement-views.js';

/** @type {import('plimsoll').Extension} */
export default {
  rank: 30,
  views: {
    capacity: {title: 'Capacity', draw: CapacityView, reports: ['capacity', 'plan']},
    pending: {title: 'Pending pods', draw: PendingView, reports: ['capacity pending']},
    drain: {title: 'Drain', draw: DrainView},
  },
  panels: {
    overviewBeside: () => ClusterPanel(),
    objectBelow: ({type, node, namespace, name}, serves) =>
      type === 'Pod' && !node && serves('capacity pending') && pendingPanel({namespace, name}),
  },
};
