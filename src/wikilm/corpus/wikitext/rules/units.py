"""The units that {{convert}} knows. To add one, add a row."""

from dataclasses import dataclass, replace

from wikilm.corpus.wikitext.calls import pairs

# codes | name, or singular/plural | symbol, or nothing to use the name | size in SI units | default target
_TABLES = {
    "length": """
        m | metre | m | 1 | ft
        km | kilometre | km | 1e3 | mi
        cm | centimetre | cm | 1e-2 | in
        mm | millimetre | mm | 1e-3 | in
        um μm µm | micrometre | μm | 1e-6 | in
        nm | nanometre | nm | 1e-9 | in
        Gm | gigametre | Gm | 1e9 | mi
        mi mile miles | mile | mi | 1609.344 | km
        smi | statute mile | mi | 1609.344 | km
        ft feet | foot/feet | ft | 0.3048 | m
        foot | foot/foot | ft | 0.3048 | m
        in inch inches | inch/inches | in | 0.0254 | mm
        yd yard yards | yard | yd | 0.9144 | m
        nmi | nautical mile | nmi | 1852 | km mi
        fathom | fathom | | 1.8288 | ft m
        furlong | furlong | | 201.168 | ft m
        chain ch | chain | | 20.1168 | ft m
        AU au | astronomical unit | AU | 149597870700 | km mi
        ly | light-year | ly | 9.4607304725808e15 | AU
        pc | parsec | pc | 3.0856775814671916e16 | ly""",
    "area": """
        m2 sqm | square metre | m2 | 1 | sqft
        km2 sqkm | square kilometre | km2 | 1e6 | sqmi
        cm2 | square centimetre | cm2 | 1e-4 | sqin
        mm2 | square millimetre | mm2 | 1e-6 | sqin
        ha | hectare | ha | 1e4 | acre
        acre acres | acre | | 4046.8564224 | ha
        sqmi mi2 | square mile | sq mi | 2589988.110336 | km2
        sqft ft2 | square foot/square feet | sq ft | 0.09290304 | m2
        sqyd yd2 | square yard | sq yd | 0.83612736 | m2
        sqin in2 | square inch/square inches | sq in | 0.00064516 | cm2
        sqnmi | square nautical mile | sq nmi | 3429904 | km2 sqmi
        dunam | dunam | | 1e3 | km2 sqmi""",
    "volume": """
        m3 | cubic metre | m3 | 1 | cuft
        km3 | cubic kilometre | km3 | 1e9 | cumi
        cm3 | cubic centimetre | cm3 | 1e-6 | cuin
        cc | cubic centimetre | cc | 1e-6 | cuin
        L | litre | L | 1e-3 | impgal USgal
        l | litre | l | 1e-3 | impgal USgal
        ml mL | millilitre | ml | 1e-6 | impoz USoz
        hl hL | hectolitre | hl | 0.1 | impgal USgal
        Ml ML | megalitre | ML | 1e3 | impgal USgal
        GL Gl | gigalitre | GL | 1e6 | cuft
        cuft ft3 | cubic foot/cubic feet | cu ft | 0.028316846592 | m3
        cuyd yd3 | cubic yard | cu yd | 0.764554857984 | m3
        cuin in3 | cubic inch/cubic inches | cu in | 1.6387064e-5 | cm3
        cumi mi3 | cubic mile | cu mi | 4168181825.440579584 | km3
        USgal usgal | US gallon | US gal | 0.003785411784 | L impgal
        impgal | imperial gallon | imp gal | 0.00454609 | L USgal
        USoz usoz USfloz | US fluid ounce | US fl oz | 2.95735295625e-5 | ml
        impoz impfloz | imperial fluid ounce | imp fl oz | 2.84130625e-5 | ml USoz
        oilbbl | barrel | bbl | 0.158987294928 | m3
        acre.ft acre-ft acreft acre·ft | acre-foot/acre-feet | acre⋅ft | 1233.48183754752 | m3""",
    "mass": """
        kg | kilogram | kg | 1 | lb
        g | gram | g | 1e-3 | oz
        mg | milligram | mg | 1e-6 | gr
        t tonne | tonne | t | 1e3 | LT ST
        MT | metric ton | t | 1e3 | LT ST
        lb lbs | pound | lb | 0.45359237 | kg
        oz | ounce | oz | 0.028349523125 | g
        ozt | troy ounce | ozt | 0.0311034768 | oz g
        gr | grain | gr | 6.479891e-5 | g
        st | stone/stone | st | 6.35029318 | lb kg
        LT | long ton | | 1016.0469088 | t
        ST | short ton | | 907.18474 | t
        carat | carat | | 2e-4 | g""",
    "speed": """
        m/s | metre per second/metres per second | m/s | 1 | ft/s
        km/s | kilometre per second/kilometres per second | km/s | 1e3 | mi/s
        km/h kph kmh | kilometre per hour/kilometres per hour | km/h | 0.2777777777777778 | mph
        mph mi/h | mile per hour/miles per hour | mph | 0.44704 | km/h
        mi/s | mile per second/miles per second | mi/s | 1609.344 | km/s
        ft/s | foot per second/feet per second | ft/s | 0.3048 | m/s
        ft/min | foot per minute/feet per minute | ft/min | 0.00508 | m/s
        kn knot knots | knot | kn | 0.5144444444444445 | km/h mph""",
    "flow": """
        m3/s | cubic metre per second/cubic metres per second | m3/s | 1 | cuft/s
        cuft/s ft3/s cfs | cubic foot per second/cubic feet per second | cu ft/s | 0.028316846592 | m3/s
        m3/d | cubic metre per day/cubic metres per day | m3/d | 1.1574074074074073e-5 | cuft/d
        cuft/d | cubic foot per day/cubic feet per day | cu ft/d | 3.2774128e-7 | m3/d
        oilbbl/d | barrel per day/barrels per day | bbl/d | 1.8401307283333335e-6 | m3/d""",
    "power": """
        W | watt | W | 1 | hp
        kW | kilowatt | kW | 1e3 | hp
        MW | megawatt | MW | 1e6 | hp
        hp | horsepower/horsepower | hp | 745.69987158227022 | kW
        bhp | brake horsepower/brake horsepower | bhp | 745.69987158227022 | kW
        shp | shaft horsepower/shaft horsepower | shp | 745.69987158227022 | kW
        ihp | indicated horsepower/indicated horsepower | ihp | 745.69987158227022 | kW
        PS | metric horsepower/metric horsepower | PS | 735.49875 | kW""",
    "energy": """
        J | joule | J | 1 | cal
        kJ | kilojoule | kJ | 1e3 | kcal
        MJ | megajoule | MJ | 1e6 | kWh
        GJ | gigajoule | GJ | 1e9 | kWh
        TJ | terajoule | TJ | 1e12 | GWh
        PJ | petajoule | PJ | 1e15 | TWh
        cal | calorie | cal | 4.184 | J
        kcal | kilocalorie | kcal | 4184 | kJ
        kWh | kilowatt-hour | kWh | 3.6e6 | MJ
        GWh | gigawatt-hour | GWh | 3.6e12 | TJ
        TWh | terawatt-hour | TWh | 3.6e15 | PJ
        ktTNT | kiloton of TNT/kilotons of TNT | kt | 4.184e12 | TJ
        MtTNT | megaton of TNT/megatons of TNT | Mt | 4.184e15 | PJ
        Nm N.m | newton-metre | N⋅m | 1 | lbft
        lbft lb.ft lbfft | pound-foot/pound-feet | lb⋅ft | 1.3558179483314004 | Nm""",
    "force": """
        N | newton | N | 1 | lbf
        kN | kilonewton | kN | 1e3 | lbf
        lbf | pound-force/pounds-force | lbf | 4.4482216152605 | N""",
    "pressure": """
        Pa | pascal | Pa | 1 | psi
        hPa | hectopascal | hPa | 1e2 | inHg
        kPa | kilopascal | kPa | 1e3 | psi
        MPa | megapascal | MPa | 1e6 | psi
        GPa | gigapascal | GPa | 1e9 | psi
        bar | bar | bar | 1e5 | kPa
        mbar | millibar | mbar | 1e2 | hPa
        mb | millibar | mb | 1e2 | hPa
        atm | standard atmosphere | atm | 101325 | kPa
        psi | pound per square inch/pounds per square inch | psi | 6894.757293168 | kPa
        inHg | inch of mercury/inches of mercury | inHg | 3386.388640341 | kPa
        mmHg | millimetre of mercury/millimetres of mercury | mmHg | 133.322387415 | kPa""",
    "per area": """
        /km2 /sqkm | per square kilometre/per square kilometre | /km2 | 1e-6 | /sqmi
        /sqmi | per square mile/per square mile | /sq mi | 3.861021585424458e-7 | /km2
        PD/km2 | inhabitant per square kilometre/inhabitants per square kilometre | /km2 | 1e-6 | /sqmi
        PD/sqkm | inhabitant per square kilometre/inhabitants per square kilometre | /km2 | 1e-6 | /sqmi
        PD/sqmi | inhabitant per square mile/inhabitants per square mile | /sq mi | 3.861021585e-7 | /km2""",
    "density": """
        kg/m3 | kilogram per cubic metre/kilograms per cubic metre | kg/m3 | 1 | lb/cuft
        g/cm3 | gram per cubic centimetre/grams per cubic centimetre | g/cm3 | 1e3 | lb/cuin
        lb/cuft | pound per cubic foot/pounds per cubic foot | lb/cu ft | 16.01846337396 | kg/m3
        lb/cuin | pound per cubic inch/pounds per cubic inch | lb/cu in | 27679.9047102 | g/cm3""",
    "temperature": """
        C °C | degree Celsius/degrees Celsius | °C | 1 | F
        F °F | degree Fahrenheit/degrees Fahrenheit | °F | 0.5555555555555556 | C
        K | kelvin | K | 1 | C F""",
    "temperature change": """
        C-change | degree Celsius/degrees Celsius | °C | 1 | F-change
        F-change | degree Fahrenheit/degrees Fahrenheit | °F | 0.5555555555555556 | C-change""",
}
_ABSOLUTE_ZERO = {"°C": -273.15, "°F": -459.67}
_MULTIPLES = pairs("e3 thousand, e6 million, e9 billion, e12 trillion")


@dataclass(frozen=True)
class Unit:
    kind: str
    singular: str
    plural: str
    symbol: str
    size: float
    default_target: str
    zero: float = 0.0  # where absolute zero lies on a scale of temperature
    multiple: str = ""  # "million", for e6acre


def _read_row(kind: str, row: str) -> dict[str, Unit]:
    codes, names, symbol, size, target = (cell.strip() for cell in row.split("|"))
    singular, _, plural = names.partition("/")
    zero = _ABSOLUTE_ZERO.get(symbol, 0.0) if kind == "temperature" else 0.0
    unit = Unit(kind, singular, plural or singular + "s", symbol, float(size), target, zero)
    return dict.fromkeys(codes.split(), unit)


UNITS = {
    code: unit
    for kind, table in _TABLES.items()
    for row in table.strip().splitlines()
    for code, unit in _read_row(kind, row).items()
}


def find_unit(code: str) -> Unit | None:
    """The unit with this code, which may start with a power of ten: e6acre is a million acres."""
    code = code.replace("²", "2").replace("³", "3")
    if code in UNITS:
        return UNITS[code]
    for prefix, multiple in _MULTIPLES.items():
        if code.startswith(prefix) and (unit := UNITS.get(code.removeprefix(prefix))):
            return replace(unit, size=unit.size * float("1" + prefix), multiple=multiple)
    return None
