// Speaks to a MONAI Label server.
import type { Interaction } from '../../contract.js';
import { infoOf, type Driver } from '../../driver.js';
import type { Timeouts } from '../../host.js';
import type { Hosts } from '../../hosts.js';
import type { Log } from '../../log.js';
import { promptsSoFar } from '../../prompts.js';
import type { MonaiLabelLaunch } from '../launch.js';
import { Link } from '../link.js';
import { reachServer } from '../reach.js';
import { imageOf, inCommonType } from '../scan.js';
import { inferenceOn } from './inference.js';
import { modelOf, type Model } from './models.js';
import { PROMPTERS } from './prompts.js';

export const reach = (launch: MonaiLabelLaunch, hosts: Hosts): Promise<void> =>
  reachServer(launch, hosts, (ask) => modelOf(ask, launch));

export function start(launch: MonaiLabelLaunch, timeouts: Timeouts, log: Log): Driver {
  const link = new Link(launch, timeouts, log);
  let model: Model;
  return {
    async hello() {
      model = await modelOf(link.askPatiently, launch);
      return infoOf({
        name: 'monailabel',
        version: [model.name, model.appVersion].join(' ').trim(),
        accepts: model.type === 'scribbles' ? ['scribble'] : ['click'],
        needsImage: true,
        labels: model.type === 'deepedit',
        takesMask: false,
        options: { model: model.name, label: '', brush: 0 },
        ranges: { brush: [0, 50] },
      });
    },
    async open(request) {
      const prompt = PROMPTERS[model.type](model, request, String(request.options.label) || undefined);
      const infer = await inferenceOn(link, model.name, inCommonType(imageOf(request)), request.grid);
      let interactions: Interaction[] = [];
      return {
        edit({ masks, interaction, undo }) {
          interactions = promptsSoFar(interactions, interaction, { undo });
          return prompt(interactions, masks, infer);
        },
        close: () => link.giveBack(),
      };
    },
    stop: () => link.end(),
  };
}
