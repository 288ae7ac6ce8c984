import { serveTasks } from '../tasks.js';
import { files } from './files.js';

const handle = serveTasks(files, (reply, transfer) => self.postMessage(reply, { transfer }));
self.onmessage = ({ data }) => handle(data);
