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
    public Action OnMoved = () => { };
    public Unit Self => this;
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
        else if (decision.Has("fraction")) state = decision["fraction"].AsDouble();
        else if (decision.Has("journal"))
        {
            var journal = Journal.Start(decision["journal"].AsString(), "8.0", new { map = "é" }, 7);
            journal.Decision(decision["line"]);
            journal.Undo();
            Journal.Load(decision["journal"].AsString() + ".loaded", "8.0", new byte[] { 255 });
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
        ? new Observation(state)
        : new Observation(state)
        {
            Phase = "a/b", ToAct = new[] { "red" }, Result = "won", Legal = new int[0], Violations = new[] { "odd" },
        };

    static void Main(string[] arguments) => Adapter.Serve(() => arguments.Contains("bare") ? new Bare() : new Full());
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
