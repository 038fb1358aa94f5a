import { flag, location } from '../declare.ts';

export const FACTS = {
  libdir: location('$vardir/lib', "The folder that modules' Ruby plugins are synced to."),
  pluginfactdest: location('$vardir/facts.d', "The folder that modules' external facts are synced to."),
  cloud_metadata: flag(false, "Ask the cloud provider's metadata service for facts."),
};
