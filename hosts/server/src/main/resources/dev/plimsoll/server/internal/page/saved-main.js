// @ts-nocheck
// The page as a file, which holds one moment of one report.

import extension from 'saved-view';
import {useAddress} from './address.js';
import {withSource} from './answer.js';
import {install} from './extensions.js';
import {Frame} from './frame.js';
import {component, render, tags} from './html.js';
import {SearchView} from './search-view.js';
import {clusterName} from './status.js';
import {drawSteadily} from './steady.js';

const saved = JSON.parse(document.getElementById('saved').textContent);
const savedAt = saved.savedAt.replace('T', ' ').replace('Z', ' UTC');
const [home] = Object.values(extension.views);
// The views of other reports have no figures here.
const views = Object.fromEntries(Object.entries(extension.views).filter(([, {reports}]) => reports?.includes(saved.report) ?? true));
const source = {
  ask: extension.askingSaved(saved), reports: [{name: saved.report}], savedAt,
  ...install([{...extension, views: {...views, search: {title: 'Search', draw: SearchView}}}]),
};

const Page = component(() => {
  const address = useAddress();
  const view = source.views.get(address.view) ?? home;
  return withSource(source,
      Frame({
        address, identity: address.key, tabs: [], searchHint: source.searchHint,
        trail: view.trail?.(address) ?? [...view === home ? [] : [{text: home.title, address: {}}], {text: view.title}],
        cluster: clusterName(saved.cluster), status: tags.div({class: 'status faint'}, `Saved on ${savedAt}`),
      }, view.draw({address})));
});

drawSteadily();
render(Page(), document.getElementById('page'));
