import {AutoscalersView, autoscalerFacts, findingsPanel, findingsPanelOf} from './autoscalers-view.js';
import {ProposalsPanel} from './proposals.js';

/** @type {import('plimsoll').Extension} */
export default {
  rank: 50,
  views: {autoscalers: {title: 'Autoscalers', draw: AutoscalersView, reports: ['vpa audit', 'vpa explain', 'vpa pods', 'vpa savings']}},
  panels: {
    overviewBelow: () => findingsPanel({limit: 5}),
    objectFacts: ({autoscaler}) => autoscaler && autoscalerFacts(autoscaler),
    objectBelow({autoscaler, scalable, runsPods, type, kind, namespace, name}, serves) {
      const proposals = (/** @type {string} */ title) => serves('vpa explain') && ProposalsPanel({title, type, namespace, name});
      const vpa = /** @type {{podCount: number} | undefined} */ (autoscaler);
      if (vpa) return [findingsPanelOf({kind, namespace, name}), vpa.podCount > 0 && proposals('What it would set')];
      if (type === 'Pod') return proposals('Its resources, and what its VPA would set');
      return (scalable || runsPods) && proposals('What its VPA would set');
    },
  },
  finds: ['VPA'],
  style: `
    .proposal + .proposal { margin-top: 16px; padding-top: 12px; border-top: 1px solid var(--line); }
  `,
};
