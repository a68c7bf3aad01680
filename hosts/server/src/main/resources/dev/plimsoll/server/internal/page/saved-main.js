// The page as a file, which holds one moment of a store.

import {useAddress} from './address.js';
import {withSource} from './answer.js';
import {Frame} from './frame.js';
import {component, fragment, render, tags} from './html.js';
import {KeyView} from './key-view.js';
import {askingSaved} from './saved-source.js';
import {SearchView} from './search-view.js';
import {clusterName} from './status.js';
import {drawSteadily} from './steady.js';
import {StorageView} from './storage-view.js';

const saved = JSON.parse(document.getElementById('saved').textContent);
const savedAt = saved.savedAt.replace('T', ' ').replace('Z', ' UTC');
const source = {ask: askingSaved(saved), reports: [{name: 'storage'}], savedAt};

const Page = component(() => {
  const address = useAddress();
  const view = address.view === 'key' ? KeyView : address.view === 'search' ? SearchView : StorageView;
  return withSource(source,
      Frame({
        address, title: 'Storage', identity: address.key, tabs: [], searchHint: 'Find a key',
        status: fragment(clusterName(saved.cluster), tags.div({class: 'status faint'}, `Saved on ${savedAt}`)),
      }, view({address})));
});

drawSteadily();
render(Page(), document.getElementById('page'));
