// Connects Nim to Quiver: players take one to three stones, and whoever takes the last wins.
//
// - In your own game, seed every generator in `Start`. In `Observe`, report all of the state, and
//   name the phase.
// - Let `Save` and `Load` use the game's own format, so that any tester's save will do. If a save
//   holds no generator, add `Reseed(seed)`, which follows `Load`.
// - If the game waits for input, write `Run` in place of `Apply`. It runs the game's loop, and
//   calls `Adapter.Ask(phase, choices)` wherever that would wait.

using System.Collections.Generic;
using System.Linq;
using System.Text;
using Quiver;

class Nim : Engine
{
    static readonly string[] Players = { "first", "second" };
    int stones, turn;

    public override string Name => "nim";
    public override string Version => "1.0";
    public override IEnumerable<string> Phases => new[] { "play" };

    public override void Start(Json setup, long seed, Step step)
    {
        stones = setup.Has("stones") ? setup["stones"].AsInt() : 21;
    }

    bool IsLegal(int take) => take >= 1 && take <= 3 && take <= stones;

    public override void Apply(Json decision, Step step)
    {
        int take = decision["take"].AsInt();
        if (!IsLegal(take)) throw new Refused("take one to three of the stones that are left");
        stones -= take;
        turn = 1 - turn;
    }

    public override Observation Observe() => new Observation(new { stones })
    {
        Legal = Enumerable.Range(1, 3).Where(IsLegal).Select(take => new { take }),
        ToAct = stones > 0 ? new[] { Players[turn] } : null,
        Result = stones > 0 ? null : new { winner = Players[1 - turn] },
    };

    public override byte[] Save() => Encoding.UTF8.GetBytes(Json.Write(new[] { stones, turn }));

    public override void Load(byte[] save)
    {
        Json saved = Json.Parse(Encoding.UTF8.GetString(save));
        stones = saved[0].AsInt();
        turn = saved[1].AsInt();
    }

    static void Main() => Adapter.Serve(() => new Nim());
}
