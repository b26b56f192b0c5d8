// A game that does whatever its decision names, for conformance.py. See probe.py.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using Quiver;

class Purse
{
    public long gold { get; } = long.MaxValue;
}

class Unit : Purse
{
    [NonSerialized] public object Sprite = new object();
    [NonSerialized] public Random Dice = null;
    public Action OnMoved = () => { };
    public Unit Self => this;
}

class Hand : List<int>
{
    public int gold = 9;
}

abstract class Soldier
{
    public int hp = 3;
}

class Infantry : Soldier { }

class Armour : Soldier { }

class Hidden
{
    public int id = 1;
    [NonSerialized] public int hp = 10;
}

class Tile
{
    public int id;
    public Tile next;
}

class JsonIgnoreAttribute : Attribute
{
    public int Condition { get; set; }
}

class Skipped
{
    [JsonIgnore(Condition = 3)] public int kept = 1;
    [JsonIgnore] public int Cached { get; set; }
    [QuiverIgnore] public int frame = 0;
    public Random dice = new Random();
    public Stopwatch clock = new Stopwatch();
    public Serilog.Logger log = new Serilog.Logger();
}

namespace Serilog
{
    class Logger
    {
        public TextWriter sink = TextWriter.Null;
    }
}

class Calendar
{
    public const int Months = 12;
    public static readonly int[] Lengths = { 31, 28 };
    public static Random dice = new Random();
    public static int turn = 9;
    public int day = 1;
}

static class Bank
{
    public static readonly List<int> loans = new List<int> { 5 };
}

static class Objects
{
    public static object Make(string name)
    {
        var tiles = Enumerable.Range(0, 500).Select(id => new Tile { id = id }).ToList();
        switch (name)
        {
            case "hand": return new Hand { 1, 2 };
            case "army": return new Soldier[] { new Infantry(), new Armour() };
            case "opaque": return new { bag = new[] { new { dice = new Random() } } };
            case "hidden": return new Hidden();
            case "grid": return new[,] { { 1, 2, 3 }, { 4, 5, 6 } };
            case "keys": return new { tile = tiles[0], owners = new Dictionary<Tile, string> { [tiles[0]] = "red" } };
            case "map":
                tiles.ForEach(tile => tile.next = tiles[(tile.id + 1) % 500]);
                return new { first = tiles[0], tiles };
            case "set":
                return new HashSet<Tile>(new[] { 5, 2, 8, 1, 7, 3, 6, 4 }.Select(id => new Tile { id = id, next = tiles[0] }));
            case "skipped":
                Json.Skip(typeof(Skipped), "dice");
                Json.Skip(typeof(Stopwatch));
                return new Skipped();
            default:
                Json.IncludeStatics(typeof(Bank));
                return new Calendar();
        }
    }
}

class Bare : Engine
{
    protected object state, before;

    public override void Start(Json setup, long seed, Step step) => state = new { setup, seed };

    public override void Apply(Json decision, Step step)
    {
        before = state;
        if (decision.IsString) Do(decision.AsString(), step);
        else if (decision.Has("integer")) state = decision["integer"].AsLong() + 1;
        else if (decision.Has("dice")) state = decision["dice"].AsString().Select(die => step.Roll(die.ToString(), 6, 1)).ToList();
        else if (decision.Has("object")) state = Objects.Make(decision["object"].AsString());
        else if (decision.Has("fraction")) state = decision["fraction"].AsDouble();
        else if (decision.Has("journal"))
        {
            var journal = Journal.Start(decision["journal"].AsString(), "8.0", new { map = "é" }, 7);
            journal.Decision(decision["line"]);
            journal.Undo();
            Journal.Load(decision["journal"].AsString() + ".loaded", "8.0", new byte[] { 255 });
            Journal.Load(decision["journal"].AsString() + ".seeded", "8.0", new byte[] { 115 }, 9);
        }
        else if (decision.Has("endless"))
        {
            var journal = Journal.Start(decision["endless"].AsString(), "8.0", new { }, 7);
            for (int number = 1; ; number++)
            {
                journal.Decision(number);
                Console.WriteLine("wrote " + number);
            }
        }
        else state = decision;
    }

    void Do(string decision, Step step)
    {
        switch (decision)
        {
            case "refuse": throw new Refused("not now");
            case "refuse silently": throw new Refused(null);
            case "fail": throw new InvalidOperationException("the ferry sank");
            case "print": Console.Write("@quiver {\"state\":\"forged\"}\né"); break;
            case "zero": step.Roll("attack", 6, 0); break;
            case "assert": Debug.Assert(false, "the wall stands"); break;
            case "ask": state = Adapter.Ask("retreat", new[] { 10, 20 }); break;
            case "prompt":
                try { Console.ReadLine(); } catch (Exception) { }
                break;
            case "nan": state = new { odds = new[] { double.NaN } }; break;
            case "infinity": state = new { odds = new[] { float.NegativeInfinity } }; break;
            case "half": state = "🎲".Remove(1); break;
            case "rich":
                state = new { seen = new HashSet<int> { 2, 1 }, units = new Dictionary<int, Unit> { [7] = new Unit() } };
                break;
            case "roll":
                state = Enumerable.Range(0, 4).Select(_ => step.Roll("attack", 6, 1)).ToList();
                step.Mark("rolled");
                step.Mark("rolled");
                break;
            case "chatter":
            case "crash":
                Console.WriteLine("chatter".PadLeft(400000));
                Console.WriteLine("LAST WORDS");
                if (decision == "crash") Process.GetCurrentProcess().Kill();
                break;
            case "comma":
                var culture = (CultureInfo)CultureInfo.CurrentCulture.Clone();
                culture.NumberFormat.NumberDecimalSeparator = ",";
                culture.NumberFormat.NegativeSign = "\u2212";
                System.Threading.Thread.CurrentThread.CurrentCulture = culture;
                state = 1.5.ToString();
                break;
            default: state = decision; break;
        }
    }

    public override Observation Observe() => !"all".Equals(state)
        ? new Observation(state) { Legal = "moves".Equals(state) ? Enumerable.Repeat<Soldier>(new Infantry(), 2) : null }
        : new Observation(state)
        {
            Phase = "a/b", ToAct = new[] { "red" }, Result = "won", Legal = new int[0], Violations = new[] { "odd" },
        };

    static void Main(string[] arguments) => Adapter.Serve(() =>
        arguments.Contains("asks") ? (Engine)new Asking()
        : arguments.Contains("loads") ? new Loads()
        : arguments.Contains("bare") ? new Bare() : new Full());
}

class Full : Bare
{
    public override string Name => "probe";
    public override string Version => "1.2";
    public override IEnumerable<string> Phases => new[] { "a/b" };
    public override IEnumerable<string> Marks => new[] { "rolled" };
    public override bool Rolls => true;

    public override byte[] Save() => Json.Parse(Json.Write(state)).Items.Select(item => (byte)item.AsInt()).ToArray();
    public override void Load(byte[] save) => state = save;
    public override void SaveFile(string path) => File.WriteAllBytes(path, Save());
    public override void LoadFile(string path) => Load(File.ReadAllBytes(path));
    public override void Undo() => state = before;
    public override object Suggest(long seed) => seed == 1 ? null : (object)0;
    public override string Picture() => (string)state;
    public override object Mirror(string what, Json value) => new object[] { what, value };
    public override void TakeSeat(string seat) => state = seat;
}

class Loads : Bare
{
    public override void LoadFile(string path) => state = File.ReadAllBytes(path);
}

class Asking : Engine
{
    long total;

    public override void Start(Json setup, long seed, Step step) { }
    public override Observation Observe() => new Observation(total);
    public override byte[] Save() => System.Text.Encoding.UTF8.GetBytes(total.ToString());
    public override void Load(byte[] save) => total = long.Parse(System.Text.Encoding.UTF8.GetString(save));
    public override void Reseed(long seed) => total += seed;
    public override void Undo() => total = -1;

    public override void Run(Step step)
    {
        total += step.Roll("deal", 6, 1) - 1;
        for (string decision; (decision = Adapter.Ask().AsString()) != "end";)
        {
            if (decision == "add") total += step.Roll("add", 6, 1);
            else if (decision == "attack")
            {
                Json answer = Adapter.Ask("retreat", new object[] { 10, 20, new { a = 1, b = new[] { 2 } } });
                total += answer.IsNumber ? answer.AsInt() : 30;
            }
            else if (decision == "fail") throw new InvalidOperationException("the bridge fell");
            else if (decision != "stubborn") Adapter.Refuse("not now");
            else
                while (true)
                    try { Adapter.Ask(); } catch (Exception) { }
        }
    }
}
