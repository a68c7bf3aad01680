import {AutoscalersView, autoscalerFacts, findingsPanel, findingsPanelOf} from './autoscalers-view.js';
import {ProposalsPanel} from './proposals.js';
import {SavingsView} from './savings-view.js';

/** @type {import('plimsoll').Extension} */
export default {
  rank: 50,
  views: {
    autoscalers: {title: 'Autoscalers', draw: AutoscalersView, reports: ['vpa audit', 'vpa explain', 'vpa pods']},
    savings: {title: 'VPA savings', draw: SavingsView, reports: ['vpa savings']},
  },
  panels: {
    // The check has these findings too.
    overviewBelow: (_, serves) => !serves('check') && findingsPanel(5),
    objectFacts: ({autoscaler}) => autoscaler && autoscalerFacts(autoscaler),
    objectBelow({autoscaler, scalable, runsPods, type, kind, namespace, name}, serves) {
      const proposals = (/** @type {string} */ title) => serves('vpa explain') && ProposalsPanel({title, type, namespace, name});
      const vpa = /** @type {{podCount: number} | undefined} */ (autoscaler);
      if (vpa) return [findingsPanelOf({kind, namespace, name}), vpa.podCount > 0 && proposals('What it would set')];
      return (type === 'Pod' || scalable || runsPods) && proposals('What its VPA would set');
    },
  },
  trailTo: ({type = ''}) => /verticalpodautoscaler/i.test(type) && [{text: 'Autoscalers', address: {view: 'autoscalers'}}],
  finds: ['VPA'],
  style: `
    .proposal + .proposal { margin-top: 16px; padding-top: 12px; border-top: 1px solid var(--line); }
  `,
};
