import { once } from 'node:events';
import http from 'node:http';
import { toJson } from '@bunraku/values';
import { expect, onTestFinished, test } from 'vitest';
import { scratch } from '../../../test/support/scratch.ts';
import { FactCache } from '../src/facts/fact-cache.ts';
import { FacterConf } from '../src/facts/facter-conf.ts';
import { Machine } from '../src/facts/machine.ts';
import { cloudFacts } from '../src/facts/withheld.ts';

const AMAZON = { 'sys/class/dmi/id/sys_vendor': 'Amazon EC2' };
const WITHHELD = { cloud: { provider: 'aws' }, withheld_facts: ['ec2_metadata', 'ec2_userdata'] };

async function factsOf(files, url?: string) {
  const root = scratch(files);
  const conf = await FacterConf.read([`${root}/facter.conf`]);
  const warn = () => {};
  const context = { machine: new Machine(root), conf, cache: new FactCache(undefined, conf, warn), warn };
  return JSON.parse(toJson(await cloudFacts(url, context)));
}

test.each([
  [AMAZON, WITHHELD],
  [
    { 'sys/class/dmi/id/product_name': 'Google Compute Engine' },
    { cloud: { provider: 'gce' }, withheld_facts: ['gce'] },
  ],
  [{ 'sys/class/dmi/id/product_name': 'Virtual Machine' }, {}],
  [{ ...AMAZON, 'facter.conf': 'facts.blocklist = [EC2]' }, { cloud: { provider: 'aws' } }],
])('without cloud_metadata, %j', async (files, facts) => {
  expect(await factsOf(files)).toEqual(facts);
});

test('a service that fails half way leaves its facts withheld', async () => {
  let status = 500;
  const service = http.createServer(({ url }, response) => {
    if (url === '/latest/meta-data/') response.end('instance-id');
    else response.writeHead(url === '/latest/meta-data/instance-id' ? status : 404).end('i-1');
  });
  await once(service.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void service.close());
  const url = `http://127.0.0.1:${service.address().port}`;
  expect(await factsOf(AMAZON, url)).toEqual(WITHHELD);
  status = 200;
  expect(await factsOf(AMAZON, url)).toEqual({ cloud: { provider: 'aws' }, ec2_metadata: { 'instance-id': 'i-1' } });
});
