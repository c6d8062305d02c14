/** Makes `count` calls, and checks the verdict of each. Only a promise is awaited. */
export async function repeat(call, count, shouldAccept) {
  for (let done = 0; done < count; done++) {
    let accepted = false;
    try {
      const result = call();
      accepted = (result instanceof Promise ? await result : result) !== false;
    } catch (error) {
      if (shouldAccept) throw error;
    }
    if (accepted !== shouldAccept) throw new Error(`wrong verdict from ${call}`);
  }
}
