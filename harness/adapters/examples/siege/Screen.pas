{ Everything that the rules ask of the person at the keyboard. }
unit Screen;

{$MODE DELPHI}

interface

uses
  Quiver;

var
  { The step being played, under Quiver; otherwise nil. }
  Tested: TStep;
  Journal: TJournal;
  KeepsJournal: Boolean;

function Choose(const Question: string; const Options: array of TJson): string;
procedure Tell(const News: string);
function Roll(const Purpose: string): Integer;

implementation

uses
  Windows;

function ShowDialog(const Question: string; const Options: TJson): string;
var
  At: Integer;
begin
  At := 0;
  repeat
    Result := Options.Item(At mod Options.Count).AsString;
    Inc(At);
    case MessageBox(0, PChar(Result + '?'), PChar(Question), MB_YESNOCANCEL) of
      IDYES: Exit;
      IDNO: Continue;
    else
      Halt;
    end;
  until False;
end;

function Choose(const Question: string; const Options: array of TJson): string;
begin
  if Tested <> nil then Result := Ask(Question, JsonList(Options)).AsString
  else Result := ShowDialog(Question, JsonList(Options));
  if KeepsJournal then Journal.Decision(Result);
end;

procedure Tell(const News: string);
begin
  if Tested <> nil then WriteLn(News) else MessageBox(0, PChar(News), 'Siege', MB_OK);
end;

function Roll(const Purpose: string): Integer;
begin
  Result := Random(6) + 1;
  if Tested <> nil then Result := Tested.Roll(Purpose, 6, Result);
end;

end.
