import {NodePanels} from './node-panels.js';
import {NodesView} from './nodes-view.js';

const TAB = {text: 'Nodes', address: {view: 'nodes'}};

/** @param {import('plimsoll').Address} address */
const trail = ({pool, selector}) => (pool ?? selector) === undefined ? [TAB] : [TAB, {text: selector ?? (pool || '(no pool)')}];

/** @type {import('plimsoll').Extension} */
export default {
  rank: 20,
  views: {nodes: {title: TAB.text, draw: NodesView, reports: ['nodes'], trail}},
  panels: {objectBelow: ({type, name}) => type === 'Node' && NodePanels({name})},
  trailTo: ({type}) => ['Node', 'nodes'].includes(type) && [TAB],
  finds: ['node'],
  style: `
    .pools { display: flex; flex-wrap: wrap; gap: 14px 36px; margin-bottom: 12px; }
    .pool { max-width: 100%; }
    .pool.large { flex: 1 1 480px; }
    .pool h3 .faint { font-size: 12px; }
    .tanks { display: flex; flex-wrap: wrap; gap: 6px; margin-top: 6px; }
    .large .tanks { flex-wrap: nowrap; gap: 2px; }
    .tank { width: 66px; color: var(--faint); font-size: 11px; line-height: 1.3; text-align: center; white-space: nowrap; }
    .large .tank { flex: 0 1 28px; min-width: 0; }
    .share { margin-top: 3px; color: var(--tone); font-size: 13px; font-weight: 600; }
    .levels { display: flex; align-items: end; gap: 3%; height: 68px; overflow: hidden; border-radius: min(5px, 15%); background: var(--well); }
    .levels div { flex: 1; background: var(--fill); }
    .usual { --tone: var(--ink); --fill: var(--live); --well: var(--track); }
    .full { --tone: var(--warn); --fill: var(--full); --well: color-mix(in srgb, var(--fill) 25%, var(--card)); }
    .idle { --tone: var(--good); --fill: #1fa88a; --well: color-mix(in srgb, var(--fill) 28%, var(--card)); }
    .unusable { --tone: var(--bad); --fill: var(--rest); --well: repeating-linear-gradient(135deg, var(--rest) 0 2px, transparent 2px 6px); }
  `,
};
