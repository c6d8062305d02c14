import { checkFunction } from "../arguments.js";
import { type Claim, claimedBy, claimFrom, DONE, milliseconds, type Store } from "./store.js";

interface NodeRedis {
  eval(script: string, options: { keys: string[]; arguments: string[] }): Promise<unknown>;
}

interface IoRedis {
  defineCommand: unknown;
  eval(script: string, keyCount: number, ...keysAndArguments: string[]): Promise<unknown>;
}

// Scripts are atomic, and `eval` is the one call that both clients and their clusters have.
const CLAIM = `redis.call('SET', KEYS[1], ARGV[1], 'NX', 'PX', ARGV[2]) return redis.call('GET', KEYS[1])`;
const SET = `redis.call('SET', KEYS[1], unpack(ARGV))`;
const RELEASE = `if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end`;

/** Keeps records in Redis, through a connected `redis` or `ioredis` client. */
export class RedisStore implements Store {
  readonly #client: NodeRedis | IoRedis;

  constructor(client: NodeRedis | IoRedis) {
    checkFunction(client?.eval, "RedisStore takes a redis or ioredis client, whose eval");
    this.#client = client;
  }

  async claim(key: string, token: string, lease: number): Promise<Claim> {
    const state = await this.#run(CLAIM, key, [claimedBy(token), String(milliseconds(lease))]);
    // A client may be set to give buffers.
    return claimFrom(String(state), token);
  }

  async complete(key: string, _token: string, retention: number | null): Promise<void> {
    await this.#run(SET, key, retention === null ? [DONE] : [DONE, "PX", String(milliseconds(retention))]);
  }

  async release(key: string, token: string): Promise<void> {
    await this.#run(RELEASE, key, [claimedBy(token)]);
  }

  #run(script: string, key: string, values: string[]): Promise<unknown> {
    const client = this.#client;
    return "defineCommand" in client
      ? client.eval(script, 1, key, ...values)
      : client.eval(script, { keys: [key], arguments: values });
  }
}
