{ Siege, an invented game: take the town before winter. Its rules stop for dialogs, and know nothing of Quiver. }
unit Rules;

{$MODE DELPHI}

interface

var
  Week, Men, Food, Wall, Garrison: Integer;
  { Set while an order is carried out. A save cannot hold the middle of one. }
  Busy: Boolean;

procedure NewGame;
procedure SaveGame(const Path: string);
function LoadGame(const Path: string): Boolean;
{ Empty while the siege goes on. }
function Outcome: string;
procedure PlayGame;

implementation

uses
  Math, SysUtils, Screen;

const
  Winter = 20;

procedure NewGame;
begin
  Week := 1;
  Men := 40;
  Food := 12;
  Wall := 10;
  Garrison := 16;
end;

procedure SaveGame(const Path: string);
var
  Saved: TextFile;
begin
  AssignFile(Saved, Path);
  Rewrite(Saved);
  WriteLn(Saved, Format('%d %d %d %d %d', [Week, Men, Food, Wall, Garrison]));
  CloseFile(Saved);
end;

function LoadGame(const Path: string): Boolean;
var
  Saved: TextFile;
begin
  AssignFile(Saved, Path);
  {$I-}
  Reset(Saved);
  ReadLn(Saved, Week, Men, Food, Wall, Garrison);
  Result := (IOResult = 0) and (Week > 0);
  CloseFile(Saved);
  {$I+}
  Result := (IOResult = 0) and Result;
end;

function Outcome: string;
begin
  if Garrison = 0 then Result := 'won'
  else if (Men = 0) or (Week >= Winter) then Result := 'lifted'
  else Result := '';
end;

procedure Lose(var Count: Integer; Losses: Integer);
begin
  Count := Max(0, Count - Losses);
end;

procedure Assault;
begin
  repeat
    Lose(Men, Wall div 2 + 1);
    if Roll('assault') > Wall div 2 then Lose(Garrison, 3);
  until (Outcome <> '') or (Choose('assault', ['press on', 'fall back']) = 'fall back');
end;

procedure Forage;
begin
  Inc(Food, Roll('forage'));
  if Roll('ambush') > 2 then Exit;
  Tell('The foragers are ambushed.');
  if Choose('ambush', ['stand', 'flee']) = 'flee' then Lose(Food, 4)
  else
  begin
    Lose(Men, 2);
    Lose(Garrison, 1);
  end;
end;

procedure PlayGame;
var
  Order: string;
begin
  Busy := False;
  while Outcome = '' do
  begin
    Order := Choose('orders', ['bombard', 'assault', 'forage']);
    Busy := True;
    if Order = 'bombard' then Lose(Wall, Roll('bombard') div 2)
    else if Order = 'assault' then Assault
    else Forage;
    if Food = 0 then Lose(Men, 5) else Dec(Food);
    Inc(Week);
    Busy := False;
  end;
  Tell('The siege is ' + Outcome + '.');
end;

end.
