import {KeyView, bytesPanel, foundKeysPanel} from './key-view.js';
import {askingSaved} from './saved-source.js';
import {RoomPanel} from './storage-room.js';
import {LargestPanel, StorageView} from './storage-view.js';
import {WasteView} from './waste-view.js';

/** @type {import('plimsoll').Extension} */
export default {
  rank: 10,
  views: {
    storage: {title: 'Storage', draw: StorageView, reports: ['storage'], claims: (address) => 'resource' in address},
    waste: {title: 'Waste', draw: WasteView, reports: ['storage waste']},
    key: {title: 'Key', draw: KeyView},
  },
  panels: {
    overviewAbove: () => RoomPanel(),
    overviewBeside: () => LargestPanel(),
    objectBeside: ({resource, namespace, name}) => bytesPanel({resource, namespace, name}),
    search: foundKeysPanel,
  },
  finds: ['key'],
  askingSaved,
  style: `
    .room .bar { height: 16px; }
    .other { background: var(--live); opacity: .45; }
    .free { background: var(--free); }
    .legend { display: flex; flex-wrap: wrap; gap: 2px 18px; margin: 6px 0; }
    .swatch { display: inline-block; width: 10px; height: 10px; margin-right: 5px; border-radius: 2px; }
    .advices { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(340px, 100%), 1fr)); gap: 0 24px; }
    .advice { margin-top: 12px; font-size: 13px; }
    .advice p { margin: 0; }
    .trail { margin-top: 6px; }
  `,
};
