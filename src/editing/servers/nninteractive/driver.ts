// Speaks to the official nnInteractive server.
import { infoOf, type Driver } from '../../driver.js';
import type { Timeouts } from '../../host.js';
import type { Hosts } from '../../hosts.js';
import type { Log } from '../../log.js';
import type { ServerLaunch } from '../launch.js';
import { Link } from '../link.js';
import { reachServer } from '../reach.js';
import { imageOf } from '../scan.js';
import { capabilitiesOf, type Capabilities } from './capabilities.js';
import { leaseFrom, type Lease } from './lease.js';
import { gesturesOf } from './prompts.js';
import { Session } from './session.js';

export const reach = (launch: ServerLaunch, hosts: Hosts): Promise<void> => reachServer(launch, hosts, capabilitiesOf);

export function start(launch: ServerLaunch, timeouts: Timeouts, log: Log): Driver {
  const link = new Link(launch, timeouts, log);
  let capabilities: Capabilities;
  let lease: Lease | undefined;
  return {
    async hello() {
      capabilities = await capabilitiesOf(link.askPatiently);
      return infoOf({
        name: 'nninteractive',
        version: capabilities.inference_session_version,
        accepts: gesturesOf(capabilities),
        needsImage: true,
        labels: true,
        takesMask: capabilities.supports_initial_label,
        options: {},
      });
    },
    async open(request) {
      const image = imageOf(request);
      const own = (lease = await leaseFrom(link));
      const session = new Session(own, capabilities, image);
      await session.open(request.masks);
      return {
        edit: (edit) => session.edit(edit),
        close() {
          own.stopHeartbeat();
          return link.giveBack();
        },
      };
    },
    async stop() {
      await link.end();
      lease?.stopHeartbeat();
    },
  };
}
