import {NodePanels} from './node-panels.js';
import {NodesView} from './nodes-view.js';

/** @type {import('plimsoll').Extension} */
export default {
  rank: 20,
  views: {nodes: {title: 'Nodes', draw: NodesView, reports: ['nodes']}},
  panels: {objectBelow: ({type, name}) => type === 'Node' && NodePanels({name})},
  finds: ['node'],
};
