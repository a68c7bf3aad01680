// @ts-nocheck
// The page on a live server.

import {useAddress} from './address.js';
import {Source, withSource} from './answer.js';
import {Command} from './command.js';
import {Contained, install, load, slot} from './extensions.js';
import {Frame} from './frame.js';
import {component, fragment, render, tags, useContext, useEffect, useState} from './html.js';
import {ObjectView} from './object-view.js';
import {ReportView} from './report-view.js';
import {SearchView} from './search-view.js';
import {askServer} from './server-source.js';
import {Cluster, Status} from './status.js';
import {drawSteadily} from './steady.js';

const RETRY_MILLIS = 2000;

const StoreNotice = component(() => {
  const {parts, partsOfTheStoreLeftOut: absent} = useContext(Source);
  return absent.length > 0 && tags.div({class: 'notice plain'},
      tags.b('This server does not show what fills etcd.'),
      ' Start it with etcd’s ', tags.code('--endpoints'), ' or ', tags.code('--snapshot'),
      '. On a live cluster the flag below does too, and reads every object through the API server, even Secrets.',
      Command({text: `--enable ${[...parts, ...absent].join(',')}`}));
});

const Overview = component(() => fragment(
    slot('overviewAbove'),
    tags.div({class: 'figures'}, slot('overviewFigures')),
    tags.div({class: 'side-by-side'}, slot('overviewBeside')),
    slot('overviewBelow'),
    StoreNotice()));

const HOME = {text: 'Overview', address: {}};

const OWN = {
  rank: -Infinity,
  views: {
    overview: {title: HOME.text, draw: Overview, reports: [], trail: () => []},
    search: {title: 'Search', draw: SearchView, trail: ({q}) => [{text: q?.trim() ? `Search for ${q}` : 'Search'}]},
    object: {title: 'Object', draw: ObjectView, trail: trailToObject},
    report: {title: 'Report', draw: ReportView, trail: ({report}) => [{text: report ?? 'Report'}]},
  },
};

const UNKNOWN = {title: 'Not found', draw: () => [tags.p({class: 'notice error'}, 'There is no such view.'), StoreNotice()]};

function trailToObject(address, {extensions = []} = {}) {
  const ways = extensions.map(({trailTo}) => trailTo?.(address));
  return [...ways.findLast(Boolean) ?? [], {text: address.name ?? 'Object'}];
}

function tabsFor({reports: served, views}) {
  const names = served.map((report) => report.name);
  const own = [...views].filter(([, {reports}]) => reports && (!reports.length || names.includes(reports[0])));
  const shown = own.flatMap(([, view]) => view.reports);
  return [
    ...own.map(([view, {title}]) => ({text: title, address: {view}})),
    ...names.filter((name) => !shown.includes(name)).map((report) => ({text: report, address: {view: 'report', report}})),
  ];
}

/** Returns what is served, with the plugins' scripts, once the server has said. Until then, the status says why not. */
function useCatalog() {
  const [catalog, setCatalog] = useState();
  useEffect(() => {
    const keep = async (served) => setCatalog({...served, ...install([OWN, ...await Promise.all(served.scripts.map(load))])});
    const ask = () => askServer('page/catalog', {}, {}).then(keep, () => setTimeout(ask, RETRY_MILLIS));
    ask();
  }, []);
  return catalog;
}

const Page = component(() => {
  const address = useAddress();
  const catalog = useCatalog();
  const views = catalog?.views ?? new Map(Object.entries(OWN.views));
  const name = address.view ?? [...views].find(([, view]) => view.claims?.(address))?.[0] ?? 'overview';
  const view = views.get(name) ?? (catalog ? UNKNOWN : {title: 'Loading'});
  const subject = address.report ?? address.name ?? address.key;
  return withSource({ask: askServer, extensions: [], ...catalog}, Frame({
    address, trail: [HOME, ...view.trail?.(address, catalog) ?? [{text: view.title}]], identity: `${name} ${address.type} ${subject}`,
    tabs: catalog ? tabsFor(catalog) : [HOME], cluster: Cluster(), status: Status(), searchHint: catalog?.searchHint ?? 'Find',
  }, catalog && Contained({draw: () => view.draw({address})})));
});

drawSteadily();
render(Page(), document.getElementById('page'));
