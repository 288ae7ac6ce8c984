import { openUrl } from '../bytes.js';
import { serveTasks } from '../tasks.js';

// The browser's own origin rules decide what a model may fetch.
const handle = serveTasks(openUrl, (reply, transfer) => self.postMessage(reply, { transfer }));
self.onmessage = ({ data }) => handle(data);
