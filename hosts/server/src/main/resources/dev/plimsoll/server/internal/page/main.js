// @ts-nocheck
// The page on a live server.

import {useAddress} from './address.js';
import {withSource} from './answer.js';
import {Contained, install, load, slot} from './extensions.js';
import {Frame} from './frame.js';
import {component, fragment, render, tags, useEffect, useState} from './html.js';
import {ObjectView} from './object-view.js';
import {ReportView} from './report-view.js';
import {SearchView} from './search-view.js';
import {askServer} from './server-source.js';
import {Status} from './status.js';
import {drawSteadily} from './steady.js';

const RETRY_MILLIS = 2000;

const Overview = component(() =>
  fragment(slot('overviewAbove'), tags.div({class: 'side-by-side'}, slot('overviewBeside')), slot('overviewBelow')));

const OWN = {
  rank: -Infinity,
  views: {
    overview: {title: 'Overview', draw: Overview, reports: []},
    search: {title: 'Search', draw: SearchView},
    object: {title: 'Object', draw: ObjectView},
    report: {title: 'Report', draw: ReportView},
  },
};

const UNKNOWN = {title: 'Not found', draw: () => tags.p({class: 'notice error'}, 'There is no such view.')};

function tabsFor({reports: served, views}) {
  const names = served.map((report) => report.name);
  const own = [...views].filter(([, {reports}]) => reports && (!reports.length || names.includes(reports[0])));
  const shown = own.flatMap(([, view]) => view.reports);
  return [
    ...own.map(([view, {title}]) => ({title, address: {view}})),
    ...names.filter((name) => !shown.includes(name)).map((report) => ({title: report, address: {view: 'report', report}})),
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
  return withSource({ask: askServer, ...catalog}, Frame({
    address, title: subject ?? view.title, identity: `${name} ${address.type} ${subject}`,
    tabs: catalog ? tabsFor(catalog) : [], status: Status(), searchHint: catalog?.searchHint ?? 'Find',
  }, catalog && Contained({draw: () => view.draw({address})})));
});

drawSteadily();
render(Page(), document.getElementById('page'));
