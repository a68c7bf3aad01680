// Where an operator starts: what is wrong, with the way to each part.

import {useAnswer, useServes} from './answer.js';
import {findingsPanel} from './autoscalers-view.js';
import {pendingNotice, resourceCell} from './capacity-view.js';
import {bytes, counted, percent} from './format.js';
import {component, facts, faint, fragment, tags} from './html.js';
import {link} from './links.js';
import {grid} from './list.js';
import {bar, resourcesInPlay, titleOf} from './meter.js';
import {Panel} from './panel.js';
import {RoomPanel, sizeOf} from './storage-room.js';

const {div, p} = tags;

const LargestPanel = component(() => {
  const paging = {list: 'rows', limit: 5, weigh: ['keyBytes', 'valueBytes', 'historyBytes']};
  const columnsOf = ({weight}) => [
    {title: 'Resource', cell: ({resource}) => link({view: 'storage', resource}, resource)},
    {title: 'Size', isAmount: true, cell: (row) => bytes(sizeOf(row))},
    {title: 'Share', cell: (row) => div({class: 'meter'}, faint(percent(sizeOf(row) && sizeOf(row) / weight)), bar(['live', sizeOf(row) / weight]))},
  ];
  return Panel({
    title: 'What is filling etcd?',
    answer: useAnswer('page/reports/storage', {}, paging),
    draw: ({page}) => [
      grid({columns: columnsOf(page), rows: page.rows, keyOf: (row) => row.resource}),
      p(link({view: 'storage'}, `All ${counted(page.total, 'resource')}`), ' · ', link({view: 'waste'}, 'What could be deleted?'))],
  });
});

function unusableNotice({nodes, usableNodes}) {
  return usableNodes < nodes && p({class: 'notice warning'},
      `No new pods can go to ${counted(nodes - usableNodes, 'node')}, being `,
      link({view: 'nodes', show: 'notReady'}, 'not ready'), ' or ', link({view: 'nodes', show: 'cordoned'}, 'cordoned'), '.');
}

const ClusterPanel = component(() => Panel({
  title: 'How full is the cluster?',
  answer: useAnswer('page/reports/capacity', {}, {with: ['total', 'podsWithoutNode']}),
  draw: (data) => fragment(
      unusableNotice(data.total),
      pendingNotice(data),
      facts(Object.fromEntries(resourcesInPlay(data.total).map((resource) =>
        [`${titleOf(resource)} requested`, resourceCell(data.total.resources[resource])]))),
      p(link({view: 'nodes'}, counted(data.total.nodes, 'node')), ` with ${counted(data.total.podCount, 'pod')} · `, link({view: 'capacity'}, 'The room by pool'))),
}));

export const Overview = component(() => {
  const serves = useServes();
  return fragment(
      serves('storage') && RoomPanel(),
      div({class: 'side-by-side'}, serves('storage') && LargestPanel(), serves('capacity') && ClusterPanel()),
      serves('vpa audit') && findingsPanel({limit: 5}));
});
