// Connects Nim to Quiver: players take one to three stones, and whoever takes the last wins.
//
// Quiver sends one JSON object a line. Each gets one line back: "@quiver ", then a JSON object.
// The serialiser used here comes with Mono and every .NET. Field names are the JSON's names.

using System;
using System.IO;
using System.Linq;
using System.Runtime.Serialization.Json;
using System.Text;

public class Setup { public int? stones; }
public class Decision { public int take; }
public class State { public int stones; }
public class Result { public string winner; }

public class Request { public string op, save; public Setup setup; public Decision decision; }
public class Hello { public int protocol = 1; public string name, version; public string[] can; }
public class Save { public string save; }
public class Rejection { public string refused, error; }
public class Observation
{
    public State state;
    public Decision[] legal;
    public string[] to_act;
    public Result result;
}

class Nim
{
    static readonly string[] Players = { "first", "second" };
    public int Stones, Turn;

    bool IsLegal(int take) => take >= 1 && take <= Math.Min(3, Stones);

    public object Apply(Decision decision)
    {
        if (!IsLegal(decision.take))
            return new Rejection { refused = "take one to three of the stones that are left" };
        Stones -= decision.take;
        Turn = 1 - Turn;
        return Observe();
    }

    public Observation Observe() => new Observation
    {
        state = new State { stones = Stones },
        legal = Enumerable.Range(1, 3).Where(IsLegal).Select(n => new Decision { take = n }).ToArray(),
        to_act = Stones > 0 ? new[] { Players[Turn] } : null,
        result = Stones > 0 ? null : new Result { winner = Players[1 - Turn] },
    };
}

static class Adapter
{
    static readonly Encoding Utf8 = new UTF8Encoding(encoderShouldEmitUTF8Identifier: false);
    static Nim game;

    static object Answer(Request request)
    {
        switch (request.op)
        {
            case "hello":
                return new Hello { name = "nim", version = "1.0", can = new[] { "save" } };
            case "start":
                game = new Nim { Stones = request.setup?.stones ?? 21 };
                return game.Observe();
            case "apply":
                return game.Apply(request.decision);
            case "save":
                return new Save { save = Write(new[] { game.Stones, game.Turn }) };
            case "load":
                int[] saved = Read<int[]>(request.save);
                game = new Nim { Stones = saved[0], Turn = saved[1] };
                return game.Observe();
            default:
                return new Rejection { error = "unknown op " + request.op };
        }
    }

    static T Read<T>(string json) =>
        (T)new DataContractJsonSerializer(typeof(T)).ReadObject(new MemoryStream(Utf8.GetBytes(json)));

    static string Write(object value)
    {
        var json = new MemoryStream();
        new DataContractJsonSerializer(value.GetType()).WriteObject(json, value);
        return Utf8.GetString(json.ToArray());
    }

    static void Main()
    {
        var requests = new StreamReader(Console.OpenStandardInput(), Utf8);
        var replies = new StreamWriter(Console.OpenStandardOutput(), Utf8) { AutoFlush = true };
        Console.SetOut(Console.Error); // What the game prints becomes its log.
        for (string line; (line = requests.ReadLine()) != null;)
        {
            string reply;
            try
            {
                reply = Write(Answer(Read<Request>(line)));
            }
            catch (Exception error)
            {
                Console.Error.WriteLine(error);
                reply = Write(new Rejection { error = error.Message });
            }
            replies.WriteLine("@quiver " + reply);
        }
    }
}
