import {KeyView, bytesPanel, foundKeysPanel} from './key-view.js';
import {askingSaved} from './saved-source.js';
import {AlarmBanner, RoomFigure} from './storage-room.js';
import {LargestPanel, StorageView, trailOf} from './storage-view.js';
import {WasteView} from './waste-view.js';

/** @type {import('plimsoll').Extension} */
export default {
  rank: 10,
  views: {
    storage: {title: 'Storage', draw: StorageView, reports: ['storage'], trail: trailOf, claims: (address) => 'resource' in address},
    waste: {title: 'Waste', draw: WasteView, reports: ['storage waste']},
    key: {title: 'Key', draw: KeyView, trail: ({resource, namespace, key = ''}) => [...trailOf({resource, namespace}), {text: key.replace(/.*\/(?=.)/, '')}]},
  },
  panels: {
    banner: (address) => AlarmBanner({address}),
    overviewFigures: () => RoomFigure(),
    overviewBeside: () => LargestPanel(),
    objectBeside: ({resource, namespace, name}) => bytesPanel({resource, namespace, name}),
    search: foundKeysPanel,
  },
  finds: ['key'],
  askingSaved,
  style: `
    .room { display: flex; flex-wrap: wrap; gap: 8px 36px; }
    .room > div { flex: 3 1 340px; }
    .room .figure .bar { height: 14px; margin: 4px 0 6px; }
    .room .mark { padding-left: 4px; inset-block: -20px -3px; font-size: 11px; }
    .contents .bar { margin-top: 8px; overflow: hidden; }
    .contents .part { border-radius: 0; }
    .free { --fill: repeating-linear-gradient(135deg, var(--rest) 0 2px, transparent 2px 4px); }
    .room > .trend { flex-grow: 2; }
    .trend svg { width: 100%; height: 96px; }
    .trend path { fill: none; stroke: var(--fill); stroke-width: 2; vector-effect: non-scaling-stroke; }
    .trend .area { fill: var(--fill); stroke: none; opacity: .15; }
    .trend .quota { stroke: var(--faint); stroke-width: 1; stroke-dasharray: 4; }
    .more { display: flex; flex-wrap: wrap; gap: 0 24px; font-size: 13px; }
    .more [open] { flex-basis: 100%; }
    .advice { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(380px, 100%), 1fr)); gap: 8px 28px; margin: 12px 0 0; padding: 0; list-style: none; counter-reset: step; font-size: 13px; }
    .advice li { position: relative; padding-left: 30px; }
    .advice li::before { content: counter(step); counter-increment: step; position: absolute; left: 0; width: 21px; border-radius: 50%; background: var(--ink); color: var(--card); font-weight: 600; line-height: 21px; text-align: center; }
    .alarm { margin-bottom: 14px; padding: 10px 18px; border-radius: 10px; background: #b91f24; color: #fff; }
    .alarm p { margin: 0; }
    .alarm p b { font-size: 20px; }
    .alarm p .faint { color: inherit; }
    .alarm :focus-visible { outline-color: currentColor; }
    .alarm .advice { grid-template-columns: minmax(0, 1fr); margin: 6px -14px -6px; padding: 14px; border-radius: 7px; background: var(--card); color: var(--ink); }
    .map-and-list { display: flex; flex-flow: row-reverse wrap-reverse; align-items: start; gap: 8px 18px; }
    .map-and-list > div { flex: 1 1 440px; min-width: 0; align-self: stretch; }
    .largest { display: flex; flex-direction: column-reverse; gap: 6px; }
    .largest .treemap { height: 230px; }
    .largest .size { display: block; }
    .largest .bar { display: none; }
    .map > div { position: sticky; top: 10px; }
    .size { display: grid; grid-template-columns: minmax(32px, 1fr) 5.4em; align-items: center; }
    @media (max-width: 640px) { .size { display: block; } .size .bar { display: none; } }
  `,
};
