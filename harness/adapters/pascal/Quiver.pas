{ Connects a Pascal game to Quiver, the regression harness for turn-based games.

  Derive from TEngine, and pass the class to Serve. Call Ask wherever the game would wait for the
  player. A beta build can also keep a TJournal.

  This file is written for both Free Pascal 3.2 and Delphi XE2 or later on Windows. They share no
  JSON unit, so it brings its own. In Free Pascal a string must hold UTF-8, as it does in Lazarus.
  It may be copied into a project (MIT OR Apache-2.0). }
unit Quiver;

{$IFDEF FPC}{$MODE DELPHI}{$ENDIF}

interface

uses
  SysUtils;

type
  { Raise this when the rules say no. Any other exception means that the engine failed. }
  ERefused = class(Exception);
  EQuiver = class(Exception);
  { Unwinds a game that Quiver has finished with. It is no Exception, so `on E: Exception` lets it
    pass. A bare `except` must raise it again. }
  EAbandoned = class(TObject);

  TJsonKind = (jkNull, jkBoolean, jkNumber, jkString, jkList, jkObject);

  { A JSON value, which frees itself. It is null until it is set, and a number, Boolean or string
    converts to one. NaN and infinity raise EQuiver: as null they would all compare equal. So does
    asking for a value of the wrong kind, since a misspelt refuse line must not pass as a refusal. }
  TJson = record
  private
    FNode: IInterface;
    function Text: string;
    procedure Expect(Found: Boolean; const Wanted: string);
  public
    class operator Implicit(Value: Integer): TJson;
    class operator Implicit(Value: Cardinal): TJson;
    class operator Implicit(Value: Int64): TJson;
    class operator Implicit(Value: UInt64): TJson;
    class operator Implicit(Value: Double): TJson;
    class operator Implicit(Value: Boolean): TJson;
    class operator Implicit(const Value: string): TJson;
    {$IFDEF FPC}class operator Implicit(const Value: UnicodeString): TJson;{$ENDIF}
    function Kind: TJsonKind;
    { Whether this is an object with such a member, and that is not null. }
    function Has(const Name: string): Boolean;
    { An object's member. One that is absent is null. }
    function Member(const Name: string): TJson;
    { The items of a list, or the members of an object, counting from 0. }
    function Count: Integer;
    function Item(Index: Integer): TJson;
    function NameOf(Index: Integer): string;
    function AsString: string;
    function AsBoolean: Boolean;
    function AsInteger: Integer;
    function AsInt64: Int64;
    function AsDouble: Double;
    { Add to a list, and to an object. Every copy of it sees the change. }
    procedure Add(const Value: TJson);
    procedure Put(const Name: string; const Value: TJson);
    function ToJson: string;
    property Members[const Name: string]: TJson read Member; default;
  end;

  { A position. What is left unset is left out. }
  TObservation = record
    { Everything that matters; left out if Quiver reads it from saves. }
    State: TJson;
    { Where play stands, such as naval-combat/search. }
    Phase: string;
    { A list of those who must decide next. }
    ToAct: TJson;
    { The result, once the game is over. }
    Outcome: TJson;
    { A list of every decision now allowed; left out unless it is complete. }
    Legal: TJson;
    { A list of the engine's own invariants that do not hold. }
    Violations: TJson;
  end;

  { Collects the dice and marks of one step, and substitutes the dice that a play has stored. }
  TStep = class
  private
    FSupplied, FPurposes, FRolls, FMarks: TJson;
    FUsed, FLent: array of Boolean;
    procedure Restart(const Rolls, Purposes: TJson);
    function StoredFace(const Purpose: string): Int64;
  public
    constructor Create(const Rolls: TJson);
    { Reports a die that the game's generator drew, and returns the value to play. Always draw, so
      that the generator advances the same way with and without stored rolls. }
    function Roll(const Purpose: string; Sides, Drawn: Integer): Integer;
    { Reports that a named thing happened, for coverage. }
    procedure Mark(const Name: string);
  end;

  TAbout = record
    Name, Version: string;
    { Lists of every phase, in order of play, and of every mark. }
    Phases, Marks: TJson;
    { True if every die goes through TStep.Roll, so that plays can store their dice. }
    Rolls: Boolean;
  end;

  { One game. Serve makes a new instance for each, then calls Start or Load. Override an optional
    method and Quiver is told that the engine offers it. }
  TEngine = class
  public
    constructor Create; virtual;
    procedure Describe(var About: TAbout); virtual;
    { Begins a game. The same setup and seed must always give the same game. }
    procedure Start(const Setup: TJson; Seed: Int64; Step: TStep); virtual; abstract;
    { Makes a decision, reporting dice and marks to the step. }
    procedure Apply(const Decision: TJson; Step: TStep); virtual;
    { Instead of Apply: the game's own loop, which calls Ask and returns when the game is over. It
      runs after Start, Load and Undo. The step is always the one being played. }
    procedure Run(Step: TStep); virtual;
    { Reports the position. }
    procedure Observe(var Seen: TObservation); virtual; abstract;

    { Writes the game in its own save format, generator included. It may refuse. }
    function Save: TBytes; virtual;
    { Resumes a game from what Save wrote. }
    procedure Load(const Saved: TBytes); virtual;
    { Instead of Save and Load, for a game that writes and reads saves by name. }
    procedure SaveFile(const Path: string); virtual;
    procedure LoadFile(const Path: string); virtual;
    { Seeds the generator of a game just loaded, if its saves do not hold the generator. }
    procedure Reseed(Seed: Int64); virtual;
    { Takes back the last decision. }
    procedure Undo; virtual;
    { Asks the game's own bot, changing nothing. JsonNull stops play. }
    function Suggest(Seed: Int64): TJson; virtual;
    { Draws the position: an SVG document, or lines for a fixed-width font. }
    function Picture: string; virtual;
    { Swaps the sides in a setup, save, decision or observation. The first two may be asked of an
      instance that has not started. }
    function Mirror(const What: string; const Value: TJson): TJson; virtual;
    { Makes a game just started or loaded run as one player's machine in a network game. }
    procedure TakeSeat(const Seat: string); virtual;
  end;

  TEngineClass = class of TEngine;

  { Appends each decision to a play file, which `quiver repro` turns into a bug with a case.
    Call Decision before applying it: the one that crashes matters most. }
  TJournal = record
  private
    FPath: string;
    class function Open(const Path: string; const Header: TJson): TJournal; static;
  public
    { Begin the journal of a new game, or of one loaded from a save. Both fail if the file exists. }
    class function Start(const Path, Version: string; const Setup: TJson; Seed: Int64): TJournal; static;
    class function Load(const Path, Version: string; const Saved: TBytes): TJournal; static;
    { For a game that seeds its generator anew after loading. }
    class function LoadWithSeed(const Path, Version: string; const Saved: TBytes; Seed: Int64): TJournal; static;
    procedure Decision(const Value: TJson);
    procedure Undo;
  end;

function JsonObject(const NamesAndValues: array of TJson): TJson;
function JsonList(const Items: array of TJson): TJson;
function JsonNull: TJson;
function ParseJson(const Text: string): TJson;

{ Between a string and the UTF-8 of a save. }
function TextToBytes(const Text: string): TBytes;
function BytesToText(const Bytes: TBytes): string;

{ Speaks the protocol until the input closes. What the game writes becomes its log. Under
  `quiver debug`, requests come from the file that QUIVER_REQUESTS names. }
procedure Serve(Engine: TEngineClass);

{ Reports the position and returns the next decision. Call it anywhere in Run or Apply. The phase,
  unless it is empty, and the list of choices take the place of the observation's Phase and Legal.
  A decision that is not among the choices is refused for you. }
function Ask(const Phase: string = ''): TJson; overload;
function Ask(const Phase: string; const Choices: TJson): TJson; overload;

{ Refuses the last decision without leaving the game's loop, which then asks again. }
procedure Refuse(const Why: string);

implementation

uses
  {$IFDEF MSWINDOWS}Windows,{$ELSE}BaseUnix,{$ENDIF} Classes, Math;

{$WARN SYMBOL_PLATFORM OFF}

const
  Deepest = 120;
  AsksWhileLeaving = 100;
  Base64Digits: AnsiString = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';

{ ---- Bytes and text ---- }

type
  { Bytes that no compiler converts to another code page. }
  TBuffer = record
    Bytes: TBytes;
    Size: Integer;
    procedure Add(const Source; Count: Integer);
    procedure AddText(const Text: string);
    function Taken: TBytes;
  end;

procedure TBuffer.Add(const Source; Count: Integer);
begin
  if Size + Count > Length(Bytes) then SetLength(Bytes, 2 * (Size + Count));
  if Count > 0 then Move(Source, Bytes[Size], Count);
  Inc(Size, Count);
end;

procedure TBuffer.AddText(const Text: string);
{$IFDEF FPC}
begin
  Add(Pointer(Text)^, Length(Text));
end;
{$ELSE}
var
  Utf8: RawByteString;
begin
  Utf8 := UTF8Encode(Text);
  Add(Pointer(Utf8)^, Length(Utf8));
end;
{$ENDIF}

function TBuffer.Taken: TBytes;
begin
  Result := Copy(Bytes, 0, Size);
  Size := 0;
end;

function TextToBytes(const Text: string): TBytes;
var
  Buffer: TBuffer;
begin
  Buffer.Size := 0;
  Buffer.AddText(Text);
  Result := Buffer.Taken;
end;

function BytesToText(const Bytes: TBytes): string;
begin
  {$IFDEF FPC}
  SetString(Result, PAnsiChar(Pointer(Bytes)), Length(Bytes));
  {$ELSE}
  Result := TEncoding.UTF8.GetString(Bytes);
  {$ENDIF}
end;

function FromUnicode(const Text: UnicodeString): string;
{$IFDEF FPC}
var
  Utf8: RawByteString;
begin
  Utf8 := UTF8Encode(Text);
  SetString(Result, PAnsiChar(Utf8), Length(Utf8));
end;
{$ELSE}
begin
  Result := Text;
end;
{$ENDIF}

{ The index of the first byte from At on that is not UTF-8, or the length if there is none. }
function EndOfUtf8(const Bytes: TBytes; At: Integer): Integer;
var
  Size, Next: Integer;
begin
  Result := At;
  while Result < Length(Bytes) do
  begin
    case Bytes[Result] of
      $00..$7F: Size := 1;
      $C2..$DF: Size := 2;
      $E0..$EF: Size := 3;
      $F0..$F4: Size := 4;
    else
      Exit;
    end;
    if Result + Size > Length(Bytes) then Exit;
    for Next := 1 to Size - 1 do
      if Bytes[Result + Next] and $C0 <> $80 then Exit;
    case Bytes[Result] of
      $E0: if Bytes[Result + 1] < $A0 then Exit;
      $ED: if Bytes[Result + 1] > $9F then Exit;
      $F0: if Bytes[Result + 1] < $90 then Exit;
      $F4: if Bytes[Result + 1] > $8F then Exit;
    end;
    Inc(Result, Size);
  end;
end;

{$IF DEFINED(FPC) AND DEFINED(MSWINDOWS)}
{ Marks a path as UTF-8, if it is. Free Pascal would take it to be in the system's code page. }
function AsPath(const Text: string): string;
begin
  Result := Text;
  if EndOfUtf8(TextToBytes(Text), 0) = Length(Text) then SetCodePage(RawByteString(Result), CP_UTF8, False);
end;

function FullPath(const Path: string): string;
begin
  Result := AsPath(FromUnicode(ExpandFileName(UnicodeString(AsPath(Path)))));
end;

function Variable(const Name: string): string;
begin
  Result := AsPath(FromUnicode(SysUtils.GetEnvironmentVariable(UnicodeString(Name))));
end;
{$ELSE}
function AsPath(const Text: string): string;
begin
  Result := Text;
end;

function FullPath(const Path: string): string;
begin
  Result := ExpandFileName(Path);
end;

function Variable(const Name: string): string;
begin
  Result := SysUtils.GetEnvironmentVariable(Name);
end;
{$IFEND}

function ToBase64(const Bytes: TBytes): string;
var
  Group, Part, Bits: Integer;
begin
  Result := StringOfChar('=', (Length(Bytes) + 2) div 3 * 4);
  for Group := 0 to Length(Result) div 4 - 1 do
  begin
    Bits := 0;
    for Part := 0 to 2 do
      if Group * 3 + Part < Length(Bytes) then
        Bits := Bits or Integer(Bytes[Group * 3 + Part]) shl (16 - 8 * Part);
    for Part := 0 to Min(3, Length(Bytes) - Group * 3) do
      Result[Group * 4 + Part + 1] := Char(Base64Digits[Bits shr (18 - 6 * Part) and 63 + 1]);
  end;
end;

function FromBase64(const Text: string): TBytes;
var
  Buffer: TBuffer;
  At, Digit, Bits, Count: Integer;
  Value: Byte;
begin
  Buffer.Size := 0;
  Bits := 0;
  Count := 0;
  for At := 1 to Length(Text) do
  begin
    if Text[At] = '=' then Break;
    Digit := Pos(AnsiChar(Text[At]), Base64Digits) - 1;
    if Digit < 0 then raise EQuiver.Create('save_base64 is not base64');
    Bits := (Bits and $FF) shl 6 or Digit;
    Inc(Count, 6);
    if Count < 8 then Continue;
    Dec(Count, 8);
    Value := Bits shr Count and $FF;
    Buffer.Add(Value, 1);
  end;
  Result := Buffer.Taken;
end;

{ ---- JSON values ---- }

type
  TNode = class;

  INode = interface
    function Node: TNode;
  end;

  TNode = class(TInterfacedObject, INode)
    Kind: TJsonKind;
    { The text itself; or how a number or a Boolean is written. }
    Text: string;
    Names: array of string;
    Items: array of TJson;
    Count: Integer;
    function Node: TNode;
    procedure Append(const Name: string; const Value: TJson);
  end;

function TNode.Node: TNode;
begin
  Result := Self;
end;

procedure TNode.Append(const Name: string; const Value: TJson);
begin
  if Count = Length(Items) then
  begin
    SetLength(Items, 2 * Count + 4);
    SetLength(Names, Length(Items));
  end;
  Names[Count] := Name;
  Items[Count] := Value;
  Inc(Count);
end;

function NodeOf(const Value: TJson): TNode;
begin
  Result := INode(Value.FNode).Node;
end;

function NewJson(Kind: TJsonKind; const Text: string = ''): TJson;
var
  Node: TNode;
  Counted: INode;
begin
  Node := TNode.Create;
  Node.Kind := Kind;
  Node.Text := Text;
  Counted := Node;
  Result.FNode := Counted;
end;

function JsonNull: TJson;
begin
  Result.FNode := nil;
end;

{ The fewest digits that read back as the same number, with a point whatever the locale. }
function Fraction(Value: Double): string;
var
  Settings: TFormatSettings;
  Digits, Fault: Integer;
  Back: Double;
  Exact: ShortString;
begin
  if IsNan(Value) or IsInfinite(Value) then
    raise EQuiver.Create('NaN or infinity is not a JSON number: report it as null or as text');
  Settings := FormatSettings;
  Settings.DecimalSeparator := '.';
  for Digits := 15 to 17 do
  begin
    Result := FloatToStrF(Value, ffGeneral, Digits, 0, Settings);
    { Rounded up, the largest numbers would overflow. }
    if Abs(Value) > 1E308 then Break;
    Val(Result, Back, Fault);
    if (Fault = 0) and (Back = Value) then Exit;
  end;
  Str(Value: 26, Exact);
  Result := Trim(string(Exact));
end;

{ These two set Result last, because the compiler may keep it where one of the parts is. }
function JsonObject(const NamesAndValues: array of TJson): TJson;
var
  Members: TJson;
  At: Integer;
begin
  if Odd(Length(NamesAndValues)) then raise EQuiver.Create('each name in a JSON object needs a value');
  Members := NewJson(jkObject);
  for At := 0 to Length(NamesAndValues) div 2 - 1 do
    Members.Put(NamesAndValues[2 * At].AsString, NamesAndValues[2 * At + 1]);
  Result := Members;
end;

function JsonList(const Items: array of TJson): TJson;
var
  List: TJson;
  At: Integer;
begin
  List := NewJson(jkList);
  for At := 0 to High(Items) do List.Add(Items[At]);
  Result := List;
end;

class operator TJson.Implicit(Value: Integer): TJson;
begin
  Result := NewJson(jkNumber, IntToStr(Value));
end;

class operator TJson.Implicit(Value: Cardinal): TJson;
begin
  Result := NewJson(jkNumber, IntToStr(Int64(Value)));
end;

class operator TJson.Implicit(Value: Int64): TJson;
begin
  Result := NewJson(jkNumber, IntToStr(Value));
end;

class operator TJson.Implicit(Value: UInt64): TJson;
begin
  Result := NewJson(jkNumber, UIntToStr(Value));
end;

class operator TJson.Implicit(Value: Double): TJson;
begin
  Result := NewJson(jkNumber, Fraction(Value));
end;

class operator TJson.Implicit(Value: Boolean): TJson;
begin
  if Value then Result := NewJson(jkBoolean, 'true') else Result := NewJson(jkBoolean, 'false');
end;

class operator TJson.Implicit(const Value: string): TJson;
begin
  Result := NewJson(jkString, Value);
end;

{$IFDEF FPC}
class operator TJson.Implicit(const Value: UnicodeString): TJson;
begin
  Result := NewJson(jkString, FromUnicode(Value));
end;
{$ENDIF}

function TJson.Kind: TJsonKind;
begin
  if FNode = nil then Result := jkNull else Result := NodeOf(Self).Kind;
end;

function TJson.Text: string;
begin
  if FNode = nil then Result := 'null' else Result := NodeOf(Self).Text;
end;

procedure TJson.Expect(Found: Boolean; const Wanted: string);
begin
  if not Found then raise EQuiver.Create(Copy(ToJson, 1, 80) + ' is not ' + Wanted);
end;

procedure TJson.Add(const Value: TJson);
begin
  Expect(Kind = jkList, 'a list');
  NodeOf(Self).Append('', Value);
end;

procedure TJson.Put(const Name: string; const Value: TJson);
begin
  Expect(Kind = jkObject, 'an object');
  NodeOf(Self).Append(Name, Value);
end;

function TJson.Has(const Name: string): Boolean;
begin
  Result := (Kind = jkObject) and (Member(Name).Kind <> jkNull);
end;

function TJson.Member(const Name: string): TJson;
var
  At: Integer;
begin
  Expect(Kind = jkObject, 'an object');
  for At := 0 to Count - 1 do
    if NodeOf(Self).Names[At] = Name then Exit(Item(At));
  Result := JsonNull;
end;

function TJson.Count: Integer;
begin
  Expect(Kind in [jkList, jkObject], 'a list or an object');
  Result := NodeOf(Self).Count;
end;

function TJson.Item(Index: Integer): TJson;
begin
  Expect((Index >= 0) and (Index < Count), 'that long');
  Result := NodeOf(Self).Items[Index];
end;

function TJson.NameOf(Index: Integer): string;
begin
  Expect((Kind = jkObject) and (Index >= 0) and (Index < Count), 'an object that long');
  Result := NodeOf(Self).Names[Index];
end;

function TJson.AsString: string;
begin
  Expect(Kind = jkString, 'text');
  Result := Text;
end;

function TJson.AsBoolean: Boolean;
begin
  Expect(Kind = jkBoolean, 'true or false');
  Result := Text = 'true';
end;

function TJson.AsInteger: Integer;
begin
  Expect((AsInt64 >= Low(Integer)) and (AsInt64 <= High(Integer)), 'an integer of 32 bits');
  Result := Integer(AsInt64);
end;

function TJson.AsInt64: Int64;
var
  Whole: string;
  Point: Integer;
begin
  Whole := Text;
  Point := Pos('.', Whole);
  if (Point > 0) and (Copy(Whole, Point + 1, MaxInt) = StringOfChar('0', Length(Whole) - Point)) then
    SetLength(Whole, Point - 1);
  Result := StrToInt64Def(Whole, 0);
  Expect((Kind = jkNumber) and (IntToStr(Result) = Whole), 'an integer of 64 bits');
end;

function TJson.AsDouble: Double;
var
  Fault: Integer;
begin
  Val(Text, Result, Fault);
  Expect((Kind = jkNumber) and (Fault = 0), 'a number');
end;

function SameJson(const One, Other: TJson): Boolean;
var
  At: Integer;
begin
  if One.Kind <> Other.Kind then Exit(False);
  if (One.Kind = jkNumber) and (LastDelimiter('.eE', One.Text + Other.Text) > 0) then
    Exit(One.AsDouble = Other.AsDouble);
  if One.Kind < jkList then Exit(One.Text = Other.Text);
  Result := One.Count = Other.Count;
  for At := 0 to One.Count - 1 do
    if One.Kind = jkList then Result := Result and SameJson(One.Item(At), Other.Item(At))
    else Result := Result and SameJson(One.Item(At), Other[One.NameOf(At)]);
end;

function IsAmong(const Value, List: TJson): Boolean;
var
  At: Integer;
begin
  Result := False;
  for At := 0 to List.Count - 1 do Result := Result or SameJson(Value, List.Item(At));
end;

procedure Quote(var Buffer: TBuffer; const Text: string);
var
  At, Plain: Integer;
begin
  Buffer.AddText('"');
  Plain := 1;
  for At := 1 to Length(Text) do
    if (Text[At] < ' ') or (Text[At] = '"') or (Text[At] = '\') then
    begin
      Buffer.AddText(Copy(Text, Plain, At - Plain));
      if Text[At] < ' ' then Buffer.AddText('\u' + IntToHex(Ord(Text[At]), 4))
      else Buffer.AddText('\' + Text[At]);
      Plain := At + 1;
    end;
  Buffer.AddText(Copy(Text, Plain, MaxInt));
  Buffer.AddText('"');
end;

procedure WriteJson(var Buffer: TBuffer; const Value: TJson; Depth: Integer);
const
  Openers: array[jkList..jkObject] of string = ('[', '{');
  Closers: array[jkList..jkObject] of string = (']', '}');
var
  Node: TNode;
  At: Integer;
begin
  if Value.Kind = jkString then Quote(Buffer, Value.Text)
  else if Value.Kind < jkList then Buffer.AddText(Value.Text)
  else
  begin
    if Depth > Deepest then raise EQuiver.Create('a value is nested too deeply for JSON. Does it hold itself?');
    Node := NodeOf(Value);
    Buffer.AddText(Openers[Node.Kind]);
    for At := 0 to Node.Count - 1 do
    begin
      if At > 0 then Buffer.AddText(',');
      if Node.Kind = jkObject then
      begin
        Quote(Buffer, Node.Names[At]);
        Buffer.AddText(':');
      end;
      WriteJson(Buffer, Node.Items[At], Depth + 1);
    end;
    Buffer.AddText(Closers[Node.Kind]);
  end;
end;

function TJson.ToJson: string;
var
  Buffer: TBuffer;
begin
  Buffer.Size := 0;
  WriteJson(Buffer, Self, 0);
  Result := BytesToText(Buffer.Taken);
end;

function LineOf(const Marker: string; const Value: TJson): TBytes;
var
  Buffer: TBuffer;
begin
  Buffer.Size := 0;
  Buffer.AddText(Marker);
  WriteJson(Buffer, Value, 0);
  Buffer.AddText(#10);
  Result := Buffer.Taken;
end;

function Checked(const Line: TBytes): TBytes;
begin
  if EndOfUtf8(Line, 0) < Length(Line) then raise EQuiver.Create('a string is not UTF-8, as JSON must be');
  Result := Line;
end;

{ ---- Reading JSON ---- }

type
  TJsonReader = record
    Text: string;
    At: Integer;
    procedure Expect(Found: Boolean);
    function TakeOne(const Any: string): Boolean;
    function TakeAll(const Any: string): Boolean;
    function Take(const Token: string): Boolean;
    function ReadEscapes: string;
    function ReadText: string;
    function ReadNumber: string;
    function ReadParts(Kind: TJsonKind; const Closer: string; Depth: Integer): TJson;
    function ReadValue(Depth: Integer): TJson;
  end;

const
  Spaces = ' '#9#10#13;

procedure TJsonReader.Expect(Found: Boolean);
begin
  if not Found then raise EQuiver.Create('this is not JSON, at character ' + IntToStr(At));
end;

function TJsonReader.TakeOne(const Any: string): Boolean;
begin
  Result := (At <= Length(Text)) and (Pos(Text[At], Any) > 0);
  if Result then Inc(At);
end;

function TJsonReader.TakeAll(const Any: string): Boolean;
begin
  Result := False;
  while TakeOne(Any) do Result := True;
end;

function TJsonReader.Take(const Token: string): Boolean;
begin
  TakeAll(Spaces);
  Result := Copy(Text, At, Length(Token)) = Token;
  if Result then Inc(At, Length(Token));
end;

{ Several at once, since two may make one character. }
function TJsonReader.ReadEscapes: string;
const
  Letters: string = '"\/bfnrt';
  Meanings: string = '"\/'#8#12#10#13#9;
var
  Units: UnicodeString;
  Digit: Integer;
begin
  Units := '';
  while TakeOne('\') do
    if TakeOne(Letters) then
      Units := Units + WideChar(Ord(Meanings[Pos(Text[At - 1], Letters)]))
    else
    begin
      Expect(TakeOne('u'));
      for Digit := 1 to 4 do Expect(TakeOne('0123456789abcdefABCDEF'));
      Units := Units + WideChar(StrToInt('$' + Copy(Text, At - 4, 4)));
    end;
  Result := FromUnicode(Units);
end;

{ Reads from after the opening quote. }
function TJsonReader.ReadText: string;
var
  Buffer: TBuffer;
  Plain: Integer;
begin
  Buffer.Size := 0;
  repeat
    Plain := At;
    while (At <= Length(Text)) and (Text[At] <> '"') and (Text[At] <> '\') do Inc(At);
    Expect(At <= Length(Text));
    Buffer.AddText(Copy(Text, Plain, At - Plain));
    Buffer.AddText(ReadEscapes);
  until TakeOne('"');
  Result := BytesToText(Buffer.Taken);
end;

function TJsonReader.ReadNumber: string;
const
  Digits = '0123456789';
var
  First: Integer;
begin
  First := At;
  TakeOne('-');
  Expect(TakeOne('0') or TakeAll(Digits));
  if TakeOne('.') then Expect(TakeAll(Digits));
  if TakeOne('eE') then
  begin
    TakeOne('+-');
    Expect(TakeAll(Digits));
  end;
  Result := Copy(Text, First, At - First);
end;

function TJsonReader.ReadParts(Kind: TJsonKind; const Closer: string; Depth: Integer): TJson;
var
  Name: string;
begin
  Expect(Depth <= Deepest);
  Result := NewJson(Kind);
  Name := '';
  if Take(Closer) then Exit;
  repeat
    if Kind = jkObject then
    begin
      Expect(Take('"'));
      Name := ReadText;
      Expect(Take(':'));
    end;
    NodeOf(Result).Append(Name, ReadValue(Depth + 1));
  until not Take(',');
  Expect(Take(Closer));
end;

function TJsonReader.ReadValue(Depth: Integer): TJson;
begin
  if Take('"') then Result := NewJson(jkString, ReadText)
  else if Take('[') then Result := ReadParts(jkList, ']', Depth)
  else if Take('{') then Result := ReadParts(jkObject, '}', Depth)
  else if Take('null') then Result := JsonNull
  else if Take('true') then Result := True
  else if Take('false') then Result := False
  else Result := NewJson(jkNumber, ReadNumber);
end;

function ParseJson(const Text: string): TJson;
var
  Reader: TJsonReader;
begin
  Reader.Text := Text;
  Reader.At := 1;
  Result := Reader.ReadValue(0);
  Reader.TakeAll(Spaces);
  Reader.Expect(Reader.At > Length(Text));
end;

{ ---- Steps and engines ---- }

constructor TStep.Create(const Rolls: TJson);
begin
  inherited Create;
  Restart(Rolls, JsonNull);
end;

procedure TStep.Restart(const Rolls, Purposes: TJson);
begin
  if Rolls.Kind = jkList then FSupplied := Rolls else FSupplied := JsonList([]);
  if Purposes.Kind = jkList then FPurposes := Purposes else FPurposes := JsonList([]);
  FUsed := nil;
  FLent := nil;
  SetLength(FUsed, FSupplied.Count);
  SetLength(FLent, FSupplied.Count);
  FRolls := JsonList([]);
  FMarks := JsonList([]);
end;

{ The next face of this purpose or, if the play has none at all, the next in order. }
function TStep.StoredFace(const Purpose: string): Int64;
var
  At: Integer;
  Known, Fits: Boolean;
begin
  Known := IsAmong(Purpose, FPurposes);
  for At := 0 to FSupplied.Count - 1 do
  begin
    if Known then Fits := (At < FPurposes.Count) and (FPurposes.Item(At).Text = Purpose) else Fits := not FLent[At];
    if FUsed[At] or not Fits then Continue;
    FUsed[At] := Known;
    FLent[At] := True;
    Exit(StrToInt64Def(FSupplied.Item(At).ToJson, 0));
  end;
  Result := 0;
end;

function TStep.Roll(const Purpose: string; Sides, Drawn: Integer): Integer;
var
  Stored: Int64;
begin
  if (Drawn < 1) or (Drawn > Sides) then
    raise EQuiver.CreateFmt('the die for %s drew %d, but its faces must be 1 to %d', [Purpose, Drawn, Sides]);
  Stored := StoredFace(Purpose);
  if (Stored >= 1) and (Stored <= Sides) then Result := Integer(Stored) else Result := Drawn;
  FRolls.Add(JsonObject(['for', Purpose, 'sides', Sides, 'value', Result]));
end;

procedure TStep.Mark(const Name: string);
var
  At: Integer;
begin
  for At := 0 to FMarks.Count - 1 do
    if FMarks.Item(At).AsString = Name then Exit;
  FMarks.Add(Name);
end;

procedure Lacks(const Method: string);
begin
  raise EQuiver.Create('this engine has no ' + Method);
end;

constructor TEngine.Create;
begin
  inherited Create;
end;

procedure TEngine.Describe(var About: TAbout);
begin
end;

procedure TEngine.Apply(const Decision: TJson; Step: TStep);
begin
  Lacks('Apply or Run');
end;

procedure TEngine.Run(Step: TStep);
begin
  Lacks('Run');
end;

function TEngine.Save: TBytes;
begin
  Result := nil;
  raise ERefused.Create('this engine has no Save');
end;

procedure TEngine.Load(const Saved: TBytes);
begin
  Lacks('Load');
end;

procedure TEngine.SaveFile(const Path: string);
var
  Stream: TBytesStream;
begin
  Stream := TBytesStream.Create(Save);
  try
    Stream.SaveToFile(Path);
  finally
    Stream.Free;
  end;
end;

procedure TEngine.LoadFile(const Path: string);
var
  Stream: TBytesStream;
begin
  Stream := TBytesStream.Create;
  try
    Stream.LoadFromFile(Path);
    Load(Copy(Stream.Bytes, 0, Stream.Size));
  finally
    Stream.Free;
  end;
end;

procedure TEngine.Reseed(Seed: Int64);
begin
end;

procedure TEngine.Undo;
begin
  Lacks('Undo');
end;

function TEngine.Suggest(Seed: Int64): TJson;
begin
  Result := JsonNull;
  Lacks('Suggest');
end;

function TEngine.Picture: string;
begin
  Result := '';
  Lacks('Picture');
end;

function TEngine.Mirror(const What: string; const Value: TJson): TJson;
begin
  Result := JsonNull;
  Lacks('Mirror');
end;

procedure TEngine.TakeSeat(const Seat: string);
begin
  Lacks('TakeSeat');
end;

{ ---- The journal ---- }

procedure PutSave(const Members: TJson; const Saved: TBytes);
begin
  if EndOfUtf8(Saved, 0) = Length(Saved) then Members.Put('save', BytesToText(Saved))
  else Members.Put('save_base64', ToBase64(Saved));
end;

{ One write a line, and no buffer, so that a crash loses nothing. }
procedure AppendLine(const Path: string; Mode: Word; const Value: TJson);
var
  Line: TBytes;
  Stream: TFileStream;
begin
  Line := Checked(LineOf('', Value));
  Stream := TFileStream.Create(Path, Mode);
  try
    Stream.Position := Stream.Size;
    Stream.WriteBuffer(Line[0], Length(Line));
  finally
    Stream.Free;
  end;
end;

class function TJournal.Open(const Path: string; const Header: TJson): TJournal;
begin
  Result.FPath := FullPath(Path);
  if FileExists(Result.FPath) then raise EQuiver.Create(Path + ' exists, and a journal never overwrites a file');
  AppendLine(Result.FPath, fmCreate, Header);
end;

class function TJournal.Start(const Path, Version: string; const Setup: TJson; Seed: Int64): TJournal;
begin
  Result := Open(Path, JsonObject(['quiver', 1, 'version', Version, 'setup', Setup, 'seed', Seed]));
end;

class function TJournal.Load(const Path, Version: string; const Saved: TBytes): TJournal;
var
  Header: TJson;
begin
  Header := JsonObject(['quiver', 1, 'version', Version]);
  PutSave(Header, Saved);
  Result := Open(Path, Header);
end;

class function TJournal.LoadWithSeed(const Path, Version: string; const Saved: TBytes; Seed: Int64): TJournal;
var
  Header: TJson;
begin
  Header := JsonObject(['quiver', 2, 'version', Version]);
  PutSave(Header, Saved);
  Header.Put('seed', Seed);
  Result := Open(Path, Header);
end;

procedure TJournal.Decision(const Value: TJson);
begin
  AppendLine(FPath, fmOpenWrite or fmShareDenyNone, JsonObject(['decision', Value]));
end;

procedure TJournal.Undo;
begin
  AppendLine(FPath, fmOpenWrite or fmShareDenyNone, JsonObject(['undo', True]));
end;

{ ---- Streams and debuggers ---- }

type
  TStandardStream = (ssInput, ssOutput, ssError);

{$IFDEF MSWINDOWS}
function IsDebuggerPresent: BOOL; stdcall; external 'kernel32.dll';

function HandleOf(Stream: TStandardStream): THandle;
const
  Names: array[TStandardStream] of DWORD = (STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE);
begin
  Result := GetStdHandle(Names[Stream]);
end;

function ProcessId: Int64;
begin
  Result := GetCurrentProcessId;
end;

function StopInDebugger: Boolean;
begin
  Result := IsDebuggerPresent;
  if Result then DebugBreak;
end;
{$ELSE}
var
  TrapWasUnseen: Boolean;

function HandleOf(Stream: TStandardStream): THandle;
begin
  Result := Ord(Stream);
end;

function ProcessId: Int64;
begin
  Result := FpGetPid;
end;

procedure OnTrap(Signal: cint); cdecl;
begin
  TrapWasUnseen := True;
end;

{ A debugger keeps SIGTRAP to itself, so the handler runs only if there is none. }
function StopInDebugger: Boolean;
begin
  TrapWasUnseen := False;
  FpSignal(SIGTRAP, @OnTrap);
  FpKill(FpGetPid, SIGTRAP);
  Result := not TrapWasUnseen;
end;
{$ENDIF}

procedure WriteToLog(const Text: string);
var
  Line: TBytes;
begin
  Line := TextToBytes(Text + sLineBreak);
  FileWrite(HandleOf(ssError), Line[0], Length(Line));
end;

procedure StopBefore(Step: Integer);
var
  Key: Byte;
begin
  if (Variable('QUIVER_WAIT') = '') and StopInDebugger then Exit;
  WriteToLog(Format('Process %d is waiting before step %d. Attach a debugger, then press Enter.', [ProcessId, Step]));
  Key := 0;
  while (Key <> 10) and (FileRead(HandleOf(ssInput), Key, 1) = 1) do;
  StopInDebugger;
end;

{ Also opens the file, which a program with a window has not done. With no buffer, a crash cannot
  lose the game's last words. }
procedure SendToLog(var Printed: TextFile);
begin
  AssignFile(Printed, '');
  Rewrite(Printed);
  TTextRec(Printed).Handle := HandleOf(ssError);
  TTextRec(Printed).FlushFunc := TTextRec(Printed).InOutFunc;
  {$IFNDEF FPC}SetTextCodePage(Printed, CP_UTF8);{$ENDIF}
end;

{ Names the exception being handled and, in Free Pascal with -gl, the last place in the game's own
  code that it passed through. }
function DescribeFailure(Failure: TObject): string;
{$IFDEF FPC}
var
  Frame, At: Integer;
  Place, Line, Source, Trace: string;
  Placed: Boolean;
{$ENDIF}
begin
  Result := Failure.ClassName;
  if Failure is Exception then Result := Result + ': ' + Exception(Failure).Message;
  {$IFDEF FPC}
  Trace := Result;
  Placed := False;
  for Frame := -1 to ExceptFrameCount - 1 do
  begin
    if Frame < 0 then Place := BackTraceStrFunc(ExceptAddr) else Place := BackTraceStrFunc(ExceptFrames[Frame]);
    Trace := Trace + sLineBreak + Place;
    At := Pos(' line ', Place);
    if Placed or (At = 0) then Continue;
    Place := Copy(Place, At + Length(' line '), MaxInt);
    Line := Copy(Place, 1, Pos(' of ', Place) - 1);
    Source := ExtractFileName(Copy(Place, Length(Line + ' of ') + 1, MaxInt));
    Placed := not SameText(Source, 'Quiver.pas');
    if Placed then Result := Result + ' at ' + Source + ':' + Line;
  end;
  WriteToLog(Trace);
  {$ELSE}
  WriteToLog(Format('%s at address %p', [Result, ExceptAddr]));
  {$ENDIF}
end;

{ ---- Serving ---- }

type
  TServer = class
  private
    FEngine: TEngineClass;
    FGame: TEngine;
    FStep: TStep;
    FStepNumber, FStop: Integer;
    FRequests, FReplies: TStream;
    FChunk: array[0..65535] of Byte;
    FAt, FFilled: Integer;
    FMayAsk: Boolean;
    { The next reply, whatever the game goes on to do. }
    FRejection: TBytes;
    { How often the game has been told to leave, and the request that waits until it has. }
    FLeaving: Integer;
    FPutBack: string;
    function Game: TEngine;
    procedure BeginStep(const Request: TJson);
    function Hello: TJson;
    procedure BeginGame(const Request: TJson);
    procedure Apply(const Request: TJson);
    procedure Run;
    function Observe(const Phase: string; const Choices: TJson): TJson;
    function ObserveAfterRun: TJson;
    function Mirror(const Request: TJson): TJson;
    function Answer(const Request: TJson): TJson;
    procedure Reject(const Kind, Reason: string);
    procedure RejectRaised(Raised: TObject);
    procedure Send(const Reply: TBytes);
    function NextRequest: string;
    function NextDecision(const Choices: TJson): TJson;
    procedure Leave;
    procedure AnswerAll;
  public
    destructor Destroy; override;
  end;

var
  Serving: TServer;

procedure PutIfSet(const Members: TJson; const Name: string; const Value: TJson);
begin
  if Value.Kind <> jkNull then Members.Put(Name, Value);
end;

function SeedOf(const Request: TJson): Int64;
begin
  if Request.Has('seed') then Result := Request['seed'].AsInt64 else Result := 1;
end;

{ A method is overridden where the instance's code for it is not TEngine's. }
function Capabilities(Engine: TEngine; Rolls: Boolean): TJson;
var
  Save: function: TBytes of object;
  Load: procedure(const Saved: TBytes) of object;
  SaveFile, LoadFile, TakeSeat: procedure(const Text: string) of object;
  Undo: procedure of object;
  Suggest: function(Seed: Int64): TJson of object;
  Picture: function: string of object;
  Mirror: function(const What: string; const Value: TJson): TJson of object;
  Reseed: procedure(Seed: Int64) of object;
  Files: Boolean;
begin
  Save := Engine.Save;
  Load := Engine.Load;
  SaveFile := Engine.SaveFile;
  LoadFile := Engine.LoadFile;
  TakeSeat := Engine.TakeSeat;
  Undo := Engine.Undo;
  Suggest := Engine.Suggest;
  Picture := Engine.Picture;
  Mirror := Engine.Mirror;
  Reseed := Engine.Reseed;
  Result := JsonList([]);
  Files := (TMethod(SaveFile).Code <> @TEngine.SaveFile) or (TMethod(LoadFile).Code <> @TEngine.LoadFile);
  if Files then Result.Add('files');
  if TMethod(Mirror).Code <> @TEngine.Mirror then Result.Add('mirror');
  if TMethod(Picture).Code <> @TEngine.Picture then Result.Add('picture');
  if TMethod(Reseed).Code <> @TEngine.Reseed then Result.Add('reseed');
  if Rolls then Result.Add('rolls');
  if Files or (TMethod(Save).Code <> @TEngine.Save) or (TMethod(Load).Code <> @TEngine.Load) then
    Result.Add('save');
  if TMethod(TakeSeat).Code <> @TEngine.TakeSeat then Result.Add('seats');
  if TMethod(Suggest).Code <> @TEngine.Suggest then Result.Add('suggest');
  if TMethod(Undo).Code <> @TEngine.Undo then Result.Add('undo');
end;

function HasLoop(Engine: TEngine): Boolean;
var
  Run: procedure(Step: TStep) of object;
begin
  Run := Engine.Run;
  Result := TMethod(Run).Code <> @TEngine.Run;
end;

function BeginsAGame(const Request: TJson): Boolean;
begin
  Result := (Request['op'].AsString = 'start') or (Request['op'].AsString = 'load');
end;

destructor TServer.Destroy;
begin
  FGame.Free;
  FStep.Free;
  FRequests.Free;
  FReplies.Free;
  inherited;
end;

function TServer.Game: TEngine;
begin
  if FGame = nil then raise EQuiver.Create('no game is in progress: start or load one');
  Result := FGame;
end;

procedure TServer.BeginStep(const Request: TJson);
begin
  FStep.Restart(Request['rolls'], Request['rolls_for']);
  if BeginsAGame(Request) then FStepNumber := 0 else Inc(FStepNumber);
  if FStepNumber = FStop then StopBefore(FStepNumber);
end;

function TServer.Hello: TJson;
var
  Engine: TEngine;
  About: TAbout;
begin
  if FGame = nil then Engine := FEngine.Create else Engine := FGame;
  try
    About.Name := Engine.ClassName;
    About.Version := 'unknown';
    About.Rolls := False;
    Engine.Describe(About);
    Result := JsonObject(['protocol', 1, 'name', About.Name, 'version', About.Version]);
    Result.Put('can', Capabilities(Engine, About.Rolls));
    PutIfSet(Result, 'phases', About.Phases);
    PutIfSet(Result, 'marks', About.Marks);
  finally
    if FGame = nil then Engine.Free;
  end;
end;

procedure TServer.BeginGame(const Request: TJson);
var
  Setup: TJson;
begin
  FreeAndNil(FGame);
  if Request.Has('setup') then Setup := Request['setup'] else Setup := JsonObject([]);
  FGame := FEngine.Create;
  try
    BeginStep(Request);
    if Request['op'].AsString = 'start' then FGame.Start(Setup, SeedOf(Request), FStep)
    else if Request.Has('file') then FGame.LoadFile(AsPath(Request['file'].AsString))
    else if Request.Has('save_base64') then FGame.Load(FromBase64(Request['save_base64'].AsString))
    else FGame.Load(TextToBytes(Request['save'].AsString));
    if (Request['op'].AsString = 'load') and Request.Has('seed') then FGame.Reseed(SeedOf(Request));
    if Request.Has('seat') then FGame.TakeSeat(Request['seat'].AsString);
  except
    FreeAndNil(FGame);
    raise;
  end;
end;

procedure TServer.Apply(const Request: TJson);
begin
  if HasLoop(Game) then raise ERefused.Create('the game is over');
  BeginStep(Request);
  FMayAsk := True;
  try
    FGame.Apply(Request['decision'], FStep);
  finally
    FMayAsk := False;
  end;
end;

{ Runs the game's own loop, if it has one. A loop that fails takes its game with it. }
procedure TServer.Run;
var
  Ended: Boolean;
begin
  if not HasLoop(Game) then Exit;
  Ended := False;
  FMayAsk := True;
  try
    FGame.Run(FStep);
    Ended := True;
  finally
    FMayAsk := False;
    if not Ended and (FLeaving = 0) then FreeAndNil(FGame);
  end;
end;

function TServer.Observe(const Phase: string; const Choices: TJson): TJson;
var
  Seen: TObservation;
begin
  Result := JsonObject([]);
  if (FRejection <> nil) or (FLeaving > 0) then Exit;
  Seen.Phase := '';
  Game.Observe(Seen);
  if Phase <> '' then Seen.Phase := Phase;
  if Choices.Kind <> jkNull then Seen.Legal := Choices;
  PutIfSet(Result, 'state', Seen.State);
  if Seen.Phase <> '' then Result.Put('phase', Seen.Phase);
  PutIfSet(Result, 'to_act', Seen.ToAct);
  PutIfSet(Result, 'result', Seen.Outcome);
  PutIfSet(Result, 'legal', Seen.Legal);
  PutIfSet(Result, 'violations', Seen.Violations);
  if FStep.FRolls.Count > 0 then Result.Put('rolls', FStep.FRolls);
  if FStep.FMarks.Count > 0 then Result.Put('marks', FStep.FMarks);
end;

function TServer.ObserveAfterRun: TJson;
begin
  Result := Observe('', JsonNull);
  if (FRejection = nil) and (FLeaving = 0) and HasLoop(Game) and not Result.Has('result') then
    Result.Put('result', 'over');
end;

function TServer.Mirror(const Request: TJson): TJson;
const
  Subjects: array[0..3] of string = ('setup', 'save', 'decision', 'observation');
var
  What: string;
  Engine: TEngine;
begin
  for What in Subjects do
    if Request.Has(What) then
    begin
      if FGame = nil then Engine := FEngine.Create else Engine := FGame;
      try
        Exit(JsonObject([What, Engine.Mirror(What, Request[What])]));
      finally
        if FGame = nil then Engine.Free;
      end;
    end;
  raise EQuiver.Create('mirror needs setup, save, decision or observation');
end;

function TServer.Answer(const Request: TJson): TJson;
var
  Op, Picture: string;
begin
  Op := Request['op'].AsString;
  Result := JsonObject([]);
  if Op = 'hello' then Result := Hello
  else if Op = 'mirror' then Result := Mirror(Request)
  else if Op = 'apply' then
  begin
    Apply(Request);
    Result := Observe('', JsonNull);
  end
  else if BeginsAGame(Request) then
  begin
    BeginGame(Request);
    Run;
    Result := ObserveAfterRun;
  end
  else if Op = 'undo' then
  begin
    BeginStep(Request);
    Game.Undo;
    Run;
    Result := ObserveAfterRun;
  end
  else if (Op = 'save') and Request.Has('file') then Game.SaveFile(AsPath(Request['file'].AsString))
  else if Op = 'save' then PutSave(Result, Game.Save)
  else if Op = 'suggest' then PutIfSet(Result, 'decision', Game.Suggest(SeedOf(Request)))
  else if Op = 'picture' then
  begin
    Picture := Game.Picture;
    if Copy(Picture, Length(TrimRight(Picture)) - 5, 6) = '</svg>' then Result.Put('svg', Picture)
    else Result.Put('text', Picture);
  end
  else raise EQuiver.Create('unknown op ' + Op);
end;

function Rejection(const Kind, Reason: string): TBytes;
var
  At: Integer;
begin
  if Reason = '' then Exit(Rejection(Kind, 'no reason given'));
  Result := LineOf('@quiver ', JsonObject([Kind, Reason]));
  At := EndOfUtf8(Result, 0);
  while At < Length(Result) do
  begin
    Result[At] := Ord('?');
    At := EndOfUtf8(Result, At);
  end;
end;

function ReplyOf(const Members: TJson): TBytes;
begin
  Result := Checked(LineOf('@quiver ', Members));
end;

procedure TServer.Reject(const Kind, Reason: string);
begin
  if FRejection = nil then FRejection := Rejection(Kind, Reason);
end;

procedure TServer.RejectRaised(Raised: TObject);
begin
  if FLeaving > 0 then Exit;
  if Raised is ERefused then Reject('refused', ERefused(Raised).Message) else Reject('error', DescribeFailure(Raised));
end;

{ Sends the reply or, if there has been a rejection, that. }
procedure TServer.Send(const Reply: TBytes);
var
  Line: TBytes;
begin
  if FRejection = nil then Line := Reply else Line := FRejection;
  FRejection := nil;
  if FLeaving = 0 then FReplies.WriteBuffer(Line[0], Length(Line));
end;

{ The next line that is not blank, or nothing at the end of the input. }
function TServer.NextRequest: string;
var
  Line: TBuffer;
begin
  Line.Size := 0;
  repeat
    repeat
      if FAt >= FFilled then
      begin
        FAt := 0;
        FFilled := FRequests.Read(FChunk, SizeOf(FChunk));
        if FFilled <= 0 then Break;
      end;
      Line.Add(FChunk[FAt], 1);
      Inc(FAt);
    until FChunk[FAt - 1] = 10;
    Result := Trim(BytesToText(Line.Taken));
  until (Result <> '') or (FFilled <= 0);
end;

{ Answers requests up to one with a decision that is among the choices. }
function TServer.NextDecision(const Choices: TJson): TJson;
var
  Line: string;
  Request: TJson;
  Reply: TBytes;
begin
  Result := JsonNull;
  Line := NextRequest;
  while Line <> '' do
  begin
    Reply := nil;
    try
      Request := ParseJson(Line);
      if BeginsAGame(Request) or (Request['op'].AsString = 'undo') then FPutBack := Line
      else if Request['op'].AsString <> 'apply' then Reply := ReplyOf(Answer(Request))
      else if (Choices.Kind = jkNull) or IsAmong(Request['decision'], Choices) then Exit(Request)
      else Reject('refused', 'that is not one of the choices');
    except
      on Raised: TObject do RejectRaised(Raised);
    end;
    if FPutBack <> '' then Break;
    Send(Reply);
    Line := NextRequest;
  end;
  Leave;
end;

procedure TServer.Leave;
begin
  Inc(FLeaving);
  if FLeaving <= AsksWhileLeaving then raise EAbandoned.Create;
  if FPutBack <> '' then WriteToLog('the game keeps asking: let EAbandoned pass, or set fresh_process = true');
  Halt(Ord(FPutBack <> ''));
end;

procedure TServer.AnswerAll;
var
  Line: string;
  Reply: TBytes;
begin
  repeat
    if FPutBack = '' then Line := NextRequest else Line := FPutBack;
    if Line = '' then Exit;
    FPutBack := '';
    FLeaving := 0;
    Reply := nil;
    try
      Reply := ReplyOf(Answer(ParseJson(Line)));
    except
      on Raised: TObject do RejectRaised(Raised);
    end;
    Send(Reply);
  until False;
end;

function Playing: TServer;
begin
  if (Serving = nil) or not Serving.FMayAsk then
    raise EQuiver.Create('Ask and Refuse belong in Run or Apply, under Serve');
  Result := Serving;
end;

function Ask(const Phase: string): TJson;
begin
  Result := Ask(Phase, JsonNull);
end;

function Ask(const Phase: string; const Choices: TJson): TJson;
var
  Server: TServer;
  Request: TJson;
  Reply: TBytes;
begin
  Server := Playing;
  if Server.FLeaving > 0 then Server.Leave;
  Choices.Expect(Choices.Kind in [jkNull, jkList], 'a list of choices');
  Reply := nil;
  Server.FMayAsk := False;
  try
    try
      Reply := ReplyOf(Server.Observe(Phase, Choices));
    except
      on Raised: TObject do Server.RejectRaised(Raised);
    end;
    Server.Send(Reply);
    Request := Server.NextDecision(Choices);
  finally
    Server.FMayAsk := True;
  end;
  Server.BeginStep(Request);
  Result := Request['decision'];
end;

procedure Refuse(const Why: string);
begin
  Playing.Reject('refused', Why);
end;

{ Reads for Input, where a prompt that was never turned into Ask would take a request for its answer. }
function NobodyTypes(var Typed: TTextRec): Integer;
const
  Forgotten = 'the game read standard input, where nobody types: call Ask instead';
begin
  Result := 0;
  if Serving <> nil then Serving.Reject('error', Forgotten);
  raise EQuiver.Create(Forgotten);
end;

procedure Serve(Engine: TEngineClass);
var
  Debugged: Boolean;
begin
  Debugged := Variable('QUIVER_REQUESTS') <> '';
  Serving := TServer.Create;
  try
    Serving.FEngine := Engine;
    Serving.FStep := TStep.Create(JsonNull);
    Serving.FStop := -1;
    if Debugged then
    begin
      Serving.FStop := StrToIntDef(Variable('QUIVER_STOP'), -1);
      Serving.FRequests := TFileStream.Create(Variable('QUIVER_REQUESTS'), fmOpenRead or fmShareDenyNone);
    end
    else
      Serving.FRequests := THandleStream.Create(HandleOf(ssInput));
    if Debugged and (Variable('QUIVER_REPLIES') <> '') then
      Serving.FReplies := TFileStream.Create(Variable('QUIVER_REPLIES'), fmCreate)
    else
      Serving.FReplies := THandleStream.Create(HandleOf(ssOutput));
    AssignFile(Input, '');
    Reset(Input);
    TTextRec(Input).InOutFunc := @NobodyTypes;
    SendToLog(Output);
    SendToLog(ErrOutput);
    {$IFDEF FPC}SendToLog(StdErr);{$ENDIF}
    Serving.AnswerAll;
  finally
    FreeAndNil(Serving);
  end;
end;

end.
